// The as-of join. A left row waits until the right input's watermark has reached it, and then takes
// the version that is in force. A version is kept until the left's watermark has reached the next.

#include <algorithm>
#include <iterator>
#include <map>
#include <optional>

#include "operators/relational/join_logic.h"

namespace weir::detail {
namespace {

struct VersionedKey {
  std::multimap<Timestamp, PackedRow<0>> waiting;
  /// An empty one says that the row was deleted.
  std::map<Timestamp, std::optional<PackedRow<1>>> versions;
};
WEIR_FIELDS(VersionedKey, waiting, versions);

class AsOfJoin final : public JoinLogic {
 public:
  using JoinLogic::JoinLogic;

  void onTuple(const void* tuple, KeyContext& key) const override {
    if (passesNullKey(tuple, key, key.time())) return;
    auto& state = key.state<VersionedKey>();
    if (key.port() == 0) {
      state.waiting.emplace_hint(state.waiting.end(), key.time(), key.rows().pack<0>(tuple));
    } else if (adds(key.kind())) {
      state.versions.insert_or_assign(state.versions.end(), key.time(), key.rows().pack<1>(tuple));
    } else if (key.kind() == ChangeKind::Delete || isInForce(tuple, key)) {
      state.versions[key.time()].reset();
    }
    wakeAt(key, firstDeadline(state));
  }

  void onTimer(KeyContext& key) const override {
    auto& state = key.state<VersionedKey>();
    auto& [waiting, versions] = state;
    for (const Timestamp watermark = key.watermarkOf(1);
         !waiting.empty() && waiting.begin()->first <= watermark; waiting.erase(waiting.begin())) {
      answer(key, waiting.begin()->first, key.rows().unpack(waiting.begin()->second));
    }
    const Timestamp watermark = key.watermarkOf(0);
    while (!versions.empty() && endOfFirstVersion(state) <= watermark)
      versions.erase(versions.begin());
    wakeAgainAt(key, firstDeadline(state));
  }

 private:
  /// Null if there is none.
  const PackedRow<1>* versionAt(const VersionedKey& state, Timestamp time) const {
    const auto after = state.versions.upper_bound(time);
    if (after == state.versions.begin()) return nullptr;
    const auto& [since, row] = *std::prev(after);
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
    const auto first = state.versions.begin();
    if (!first->second) return first->first;
    return std::min(lastUseOf(first->first),
                    state.versions.size() > 1 ? std::next(first)->first : maxTime);
  }

  Timestamp firstDeadline(const VersionedKey& state) const {
    return std::min(state.waiting.empty() ? maxTime : state.waiting.begin()->first,
                    state.versions.empty() ? maxTime : endOfFirstVersion(state));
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
