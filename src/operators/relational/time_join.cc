// Interval and window joins. A pair leaves as its later row arrives. A row is kept until the other
// input's watermark has passed its last possible partner.

#include <algorithm>
#include <map>

#include "operators/relational/join_logic.h"

namespace weir::detail {
namespace {

template <std::size_t Side>
struct WaitingRow {
  PackedRow<Side> row;
  bool hasPartner = false;
  friend WEIR_FIELDS(WaitingRow, row, hasPartner);
};

struct WaitingRows {
  std::multimap<Timestamp, WaitingRow<0>> left;
  std::multimap<Timestamp, WaitingRow<1>> right;

  template <std::size_t Side>
  auto& of() {
    return std::get<Side>(std::tie(left, right));
  }
};
WEIR_FIELDS(WaitingRows, left, right);

class TimeJoin final : public JoinLogic {
 public:
  using JoinLogic::JoinLogic;

  void onTuple(const void* tuple, KeyContext& key) const override {
    if (passesNullKey(tuple, key, resultTime(key.time()))) return;
    key.port() == 0 ? take<0>(tuple, key) : take<1>(tuple, key);
    wakeAt(key, firstDeadline(key));
  }

  void onTimer(KeyContext& key) const override {
    dropPassed<0>(key);
    dropPassed<1>(key);
    wakeAgainAt(key, firstDeadline(key));
  }

  Timestamp lateAt(Timestamp time) const override { return resultTime(time); }

 private:
  /// Both count.
  struct Times {
    Timestamp first, last;
  };

  Times partnersOf(std::size_t side, Timestamp time) const {
    const auto& [lower, upper, windows] = spec_.bounds;
    if (windows) {
      const Window window = windows->sliceAt(time);
      return {window.start, window.end - tick};
    }
    return {saturatingAdd(time, side == 0 ? lower : -upper),
            std::min(saturatingAdd(time, side == 0 ? upper : -lower), maxTime - tick)};
  }

  /// Of a result whose left row, or only row, has this time.
  Timestamp resultTime(Timestamp time) const {
    return spec_.bounds.windows ? partnersOf(0, time).last : time;
  }

  template <std::size_t Side>
  void take(const void* tuple, KeyContext& key) const {
    const Times times = partnersOf(Side, key.time());
    auto& others = key.state<WaitingRows>().of<1 - Side>();
    bool hasPartner = false;
    for (auto next = others.lower_bound(times.first);
         next != others.end() && next->first <= times.last;) {
      const auto at = next++;
      const void* const other = key.rows().unpack(at->second.row);
      if (!matches(Side, tuple, other)) continue;
      hasPartner = at->second.hasPartner = true;
      const Timestamp time = resultTime(Side == 0 ? key.time() : at->first);
      if (!filters()) {
        submit(key, time, ChangeKind::Insert, Side, tuple, other);
        continue;
      }
      // One partner settles a left row, so a hot key costs no more than any other.
      if (standsAlone(0, true)) submit(key, time, ChangeKind::Insert, 0, Side == 0 ? tuple : other);
      if (Side == 0) return;
      others.erase(at);
    }
    if (times.last > key.watermark()) {
      auto& own = key.state<WaitingRows>().of<Side>();
      own.emplace_hint(own.end(), key.time(),
                       WaitingRow<Side>{key.rows().pack<Side>(tuple), hasPartner});
    } else if (!hasPartner && standsAlone(Side, false)) {
      submit(key, resultTime(key.time()), ChangeKind::Insert, Side, tuple);
    }
  }

  template <std::size_t Side>
  Timestamp deadlineOf(KeyContext& key) const {
    const auto& rows = key.state<WaitingRows>().of<Side>();
    return rows.empty() ? maxTime : partnersOf(Side, rows.begin()->first).last;
  }

  Timestamp firstDeadline(KeyContext& key) const {
    return std::min(deadlineOf<0>(key), deadlineOf<1>(key));
  }

  template <std::size_t Side>
  void dropPassed(KeyContext& key) const {
    auto& rows = key.state<WaitingRows>().of<Side>();
    const Timestamp watermark = key.watermarkOf(1 - Side);
    for (; !rows.empty() && deadlineOf<Side>(key) <= watermark; rows.erase(rows.begin())) {
      const auto& [time, waiting] = *rows.begin();
      if (waiting.hasPartner || !standsAlone(Side, false)) continue;
      submit(key, resultTime(time), ChangeKind::Insert, Side, key.rows().unpack(waiting.row));
    }
  }
};

}  // namespace

void defineTimeJoin(JoinSpec spec, KeyedDefinition& definition) {
  using enum JoinKind;
  const bool padsLeft = spec.kind == Left || spec.kind == Anti;
  const bool padsRight = spec.kind == Right || spec.kind == Full;
  definition.inputs.assign(2, {.needsEventTime = true, .changes = InputChanges::Refused});
  definition.inputs[0].mayRunAhead = spec.kind == Right;
  definition.inputs[1].mayRunAhead = padsLeft;
  definition.dropsLate = true;
  if (!spec.bounds.windows) {
    definition.holdBack =
        std::max({Duration{}, spec.bounds.upper, padsRight ? -spec.bounds.lower : Duration{}});
  }
  definition.timerSubject = "row that waits for a partner";
  definition.state = StateType::of(WaitingRows(), spec.rows);
  definition.logic = std::make_shared<const TimeJoin>(std::move(spec));
}

}  // namespace weir::detail
