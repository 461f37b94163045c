#include "simulation/scenario.h"
#include "weir/weir.h"

namespace weir::test {
namespace {

/// Fires whenever values of another 120 have come, and for the rest at the end.
struct EveryAmount : Trigger<std::int64_t> {
  TriggerResult onElement(const Row& row, Timestamp, Window, Context& context) const {
    return fireIf((context.state() += row.value) >= 120);
  }
  void clear(Window, Context& context) const override { context.state() = 0; }
  bool onCleanup(Window, Context& context) const override { return context.state() > 0; }
};

const auto toRow = [](const auto& result) {
  const Timestamp time = result.window.end == maxTime ? Timestamp() : result.window.end;
  return Row{time, result.key, blend(std::get<0>(result.value), std::get<1>(result.value))};
};

Rows totals(const auto& windows) { return windows.aggregate(sum(&Row::value), count()).map(toRow); }

Rows ends(const auto& windows) {
  return windows.aggregate(first(&Row::value), last(&Row::value)).map(toRow);
}

/// A global window's results lie centuries ahead, which would make for too many empty windows.
Rows nearby(const Rows& rows) {
  static constexpr Timestamp start(std::chrono::seconds(1'699'999'000));
  return rows.eventTime(
      [](const Row& row) { return std::clamp(row.time, start, start + std::chrono::hours(1)); });
}

}  // namespace

Rows addEventTimeWindow(const Rows& rows, Dice& dice) {
  const auto keyed = rows.keyBy(&Row::key);
  const Duration size = dice.seconds(2, 30), shorter = dice.seconds(1, 9);
  const std::int64_t few = dice.from(1, 4);
  switch (dice.from(0, 9)) {
    case 0:
      return totals(keyed.window(tumbling(size)));
    case 1:
      return totals(keyed.window(sliding(size, shorter)));
    case 2:
      return totals(keyed.window(sessions(shorter)));
    case 3:
      return totals(keyed.window(calendarDays("America/New_York")));
    case 4:
      return ends(keyed.window(sliding(size, shorter)));
    case 5:
      return totals(keyed.window(tumbling(size)).trigger(EveryAmount()).lateness(shorter));
    case 6:
      return totals(
          keyed.window(globalWindow()).trigger(flushOnCleanup(purging(CountTrigger(few)))));
    case 7:
      return totals(keyed
                        .window(sessions(
                            [](const Row& row) { return std::chrono::seconds(1 + row.value % 7); }))
                        .lateness(shorter));
    case 8:
      return totals(keyed.window(sliding(size, shorter))
                        .trigger(earlyAndLate(ContinuousEventTimeTrigger(shorter)))
                        .evictor(CountEvictor(few)));
    default:
      return nearby(rows)
          .window(tumbling(size))
          .emitEmpty()
          .aggregate(count())
          .map([](const auto& result) { return Row{result.window.end, "all", result.value}; });
  }
}

}  // namespace weir::test
