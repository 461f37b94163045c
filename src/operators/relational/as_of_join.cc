// The as-of join. A left row waits until the right input's watermark has reached it, and then takes
// the version that is in force. A version is kept until the left's watermark has reached the next.

#include <algorithm>
#include <cstdint>
#include <optional>

#include "operators/relational/join_logic.h"
#include "operators/relational/sorted_list.h"

namespace weir::detail {
namespace {

struct Probe {
  Timestamp time;
  PackedRow<0> row;
};
WEIR_FIELDS(Probe, time, row);

struct RowVersion {
  Timestamp since;
  /// None says that the row was deleted.
  std::optional<PackedRow<1>> row;
  /// How many rows before it have been replaced, but not taken back.
  std::uint64_t replaced = 0;
};
WEIR_FIELDS(RowVersion, since, row, replaced);

struct VersionedKey {
  SortedList<Probe, &Probe::time> waiting;
  /// No two have the same time.
  SortedList<RowVersion, &RowVersion::since> versions;
};
WEIR_FIELDS(VersionedKey, waiting, versions);

class AsOfJoin final : public JoinLogic {
 public:
  using JoinLogic::JoinLogic;

  void onTuple(const void* tuple, KeyContext& key) const override {
    if (passesNullKey(tuple, key, key.time())) return;
    auto& state = key.state<VersionedKey>();
    if (key.port() == 0) {
      state.waiting.insert({key.time(), key.rows().pack<0>(tuple)});
    } else {
      revise(state, tuple, key);
    }
    dropVersions(state, key.watermark());
    wakeAt(key, nextWake(state));
  }

  void onTimer(KeyContext& key) const override {
    auto& state = key.state<VersionedKey>();
    auto& [waiting, versions] = state;
    for (const Timestamp watermark = key.watermarkOf(1);
         !waiting.empty() && waiting.front().time <= watermark; waiting.erase(waiting.begin())) {
      answer(key, waiting.front().time, key.rows().unpack(waiting.front().row));
    }
    dropVersions(state, key.watermarkOf(0));
    wakeAgainAt(key, nextWake(state));
  }

 private:
  /// When keys shift, a retraction may follow the update that has replaced its row. Otherwise it
  /// is that of the row in force, even if a log has given it another time.
  static void revise(VersionedKey& state, const void* tuple, KeyContext& key) {
    RowVersion* const old = versionAt(state, key.time());
    const bool hadRow = old != nullptr && old->row;
    RowVersion version{key.time()};
    if (adds(key.kind())) {
      version.row = key.rows().pack<1>(tuple);
      version.replaced = hadRow ? old->replaced + 1 : 0;
    } else if (key.kind() == ChangeKind::Retract && hadRow && old->replaced > 0 &&
               old->row->bytes() != key.rows().pack(1, tuple)) {
      --old->replaced;
      return;
    }
    if (old != nullptr && old->since == version.since) {
      *old = std::move(version);
    } else {
      state.versions.insert(std::move(version));
    }
  }

  /// Null if there is none.
  static RowVersion* versionAt(VersionedKey& state, Timestamp time) {
    const auto after = state.versions.upperBound(time);
    return after != state.versions.begin() ? &*after.previous() : nullptr;
  }

  void answer(KeyContext& key, Timestamp time, const void* left) const {
    const RowVersion* version = versionAt(key.state<VersionedKey>(), time);
    const void* const right =
        version != nullptr && version->row && time <= lastUseOf(version->since)
            ? key.rows().unpack(*version->row)
            : nullptr;
    const bool hasPartner = right != nullptr && matches(0, left, right);
    if (hasPartner && !filters()) submit(key, time, ChangeKind::Insert, 0, left, right);
    if (standsAlone(0, hasPartner)) submit(key, time, ChangeKind::Insert, 0, left);
  }

  Timestamp lastUseOf(Timestamp since) const {
    const Duration lower = spec_.bounds.lower;
    return lower == Duration::min() ? maxTime : saturatingAdd(since, -lower);
  }

  /// No left row after this needs the oldest version.
  Timestamp endOfFirstVersion(const VersionedKey& state) const {
    const auto& [since, row, replaced] = state.versions.front();
    if (!row) return since;
    return std::min(lastUseOf(since),
                    state.versions.size() > 1 ? (++state.versions.begin())->since : maxTime);
  }

  void dropVersions(VersionedKey& state, Timestamp watermark) const {
    while (!state.versions.empty() && endOfFirstVersion(state) <= watermark)
      state.versions.erase(state.versions.begin());
  }

  /// Old versions go with any tuple or timer, and so need one only if no other is coming.
  Timestamp nextWake(const VersionedKey& state) const {
    if (!state.waiting.empty()) return state.waiting.front().time;
    if (state.versions.empty()) return maxTime;
    return state.versions.size() > 1 ? state.versions.back().since : endOfFirstVersion(state);
  }
};

}  // namespace

void defineAsOfJoin(JoinSpec spec, KeyedDefinition& definition) {
  definition.inputs = {{.needsEventTime = true, .changes = InputChanges::Refused},
                       {.needsEventTime = true, .mayRunAhead = true, .keepsVersions = true}};
  definition.dropsLate = true;
  definition.timerSubject = "row or old version that waits";
  definition.state = StateType::of(VersionedKey(), spec.rows);
  definition.logic = std::make_shared<const AsOfJoin>(std::move(spec));
}

}  // namespace weir::detail
