// The as-of join. A left row waits until the right input's watermark has reached it, and then takes
// the version that is in force. A version is kept until the left's watermark has reached the next.

#include <algorithm>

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
};
WEIR_FIELDS(RowVersion, since, row);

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
    } else if (adds(key.kind())) {
      put(state, {key.time(), key.rows().pack<1>(tuple)});
    } else if (key.kind() == ChangeKind::Delete || isInForce(tuple, key)) {
      put(state, {key.time()});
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
  static void put(VersionedKey& state, RowVersion version) {
    const auto at = state.versions.lowerBound(version.since);
    if (at != state.versions.end() && at->since == version.since) {
      at->row = std::move(version.row);
    } else {
      state.versions.insert(std::move(version));
    }
  }

  /// Null if there is none.
  const PackedRow<1>* versionAt(const VersionedKey& state, Timestamp time) const {
    const auto after = state.versions.upperBound(time);
    if (after == state.versions.begin()) return nullptr;
    const auto& [since, row] = *after.previous();
    return row && time <= lastUseOf(since) ? &*row : nullptr;
  }

  /// When keys shift, a retraction may follow the update that has replaced its row.
  bool isInForce(const void* tuple, KeyContext& key) const {
    const PackedRow<1>* version = versionAt(key.state<VersionedKey>(), key.time());
    return version != nullptr && version->bytes() == key.rows().pack(1, tuple);
  }

  void answer(KeyContext& key, Timestamp time, const void* left) const {
    const PackedRow<1>* version = versionAt(key.state<VersionedKey>(), time);
    const void* const right = version != nullptr ? key.rows().unpack(*version) : nullptr;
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
    const auto& [since, row] = state.versions.front();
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
                       {.needsEventTime = true, .mayRunAhead = true}};
  definition.dropsLate = true;
  definition.timerSubject = "row or old version that waits";
  definition.state = StateType::of(VersionedKey(), spec.rows);
  definition.logic = std::make_shared<const AsOfJoin>(std::move(spec));
}

}  // namespace weir::detail
