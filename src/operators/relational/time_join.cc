// Interval and window joins. A pair leaves as its later row arrives. A row is kept until the other
// input's watermark has passed its last possible partner. If nothing is to be sent for it then, it
// needs no timer of its own, and goes with the key's next tuple or timer.

#include <algorithm>
#include <tuple>

#include "operators/relational/join_logic.h"
#include "operators/relational/sorted_list.h"

namespace weir::detail {
namespace {

template <std::size_t Side>
struct WaitingRow {
  /// As `placeOf` gives it.
  Timestamp time;
  PackedRow<Side> row;
  bool hasPartner = false;
  friend WEIR_FIELDS(WaitingRow, time, row, hasPartner);
};

struct WaitingRows {
  SortedList<WaitingRow<0>, &WaitingRow<0>::time> left;
  SortedList<WaitingRow<1>, &WaitingRow<1>::time> right;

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
    const Timestamp time = placeOf(key.time());
    if (passesNullKey(tuple, key, time)) return;
    if (!standsAlone(0, false)) dropPassed<0>(key, key.watermark());
    if (!standsAlone(1, false)) dropPassed<1>(key, key.watermark());
    key.port() == 0 ? take<0>(tuple, time, key) : take<1>(tuple, time, key);
    wakeAt(key, nextWake(key));
  }

  void onTimer(KeyContext& key) const override {
    dropPassed<0>(key, key.watermarkOf(1));
    dropPassed<1>(key, key.watermarkOf(0));
    wakeAgainAt(key, nextWake(key));
  }

  Timestamp lateAt(Timestamp time) const override { return placeOf(time); }

 private:
  /// Both count.
  struct Times {
    Timestamp first, last;
  };

  /// The time that a row and its results go by. That of a window's rows is its last instant, so a
  /// window join is an interval join whose bounds are 0.
  Timestamp placeOf(Timestamp time) const {
    return spec_.bounds.windows ? spec_.bounds.windows->sliceAt(time).end - tick : time;
  }

  Times partnersOf(std::size_t side, Timestamp time) const {
    const auto& [lower, upper, windows] = spec_.bounds;
    return {saturatingAdd(time, side == 0 ? lower : -upper),
            std::min(saturatingAdd(time, side == 0 ? upper : -lower), maxTime - tick)};
  }

  template <std::size_t Side>
  void take(const void* tuple, Timestamp time, KeyContext& key) const {
    const Times times = partnersOf(Side, time);
    auto& others = key.state<WaitingRows>().of<1 - Side>();
    bool hasPartner = false;
    for (auto at = others.lowerBound(times.first); at != others.end() && at->time <= times.last;) {
      const void* const other = key.rows().unpack(at->row);
      if (!matches(Side, tuple, other)) {
        ++at;
        continue;
      }
      hasPartner = at->hasPartner = true;
      const Timestamp leftTime = Side == 0 ? time : at->time;
      if (!filters()) {
        submit(key, leftTime, ChangeKind::Insert, Side, tuple, other);
        ++at;
        continue;
      }
      // One partner settles a left row, so a hot key costs no more than any other.
      if (standsAlone(0, true))
        submit(key, leftTime, ChangeKind::Insert, 0, Side == 0 ? tuple : other);
      if (Side == 0) return;
      at = others.erase(at);
    }
    if (times.last > key.watermark()) {
      key.state<WaitingRows>().of<Side>().insert({time, key.rows().pack<Side>(tuple), hasPartner});
    } else if (!hasPartner && standsAlone(Side, false)) {
      submit(key, time, ChangeKind::Insert, Side, tuple);
    }
  }

  /// When a row may have to be sent alone, or else when the last can be dropped.
  Timestamp nextWake(KeyContext& key) const {
    Timestamp first = maxTime, last = minTime;
    const auto note = [&](std::size_t side, const auto& rows) {
      if (rows.empty()) return;
      if (standsAlone(side, false)) {
        first = std::min(first, partnersOf(side, rows.front().time).last);
      } else {
        last = std::max(last, partnersOf(side, rows.back().time).last);
      }
    };
    note(0, key.state<WaitingRows>().left);
    note(1, key.state<WaitingRows>().right);
    return first != maxTime || last == minTime ? first : last;
  }

  template <std::size_t Side>
  void dropPassed(KeyContext& key, Timestamp watermark) const {
    auto& rows = key.state<WaitingRows>().of<Side>();
    for (; !rows.empty() && partnersOf(Side, rows.front().time).last <= watermark;
         rows.erase(rows.begin())) {
      const auto& [time, row, hasPartner] = rows.front();
      if (!hasPartner && standsAlone(Side, false))
        submit(key, time, ChangeKind::Insert, Side, key.rows().unpack(row));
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
