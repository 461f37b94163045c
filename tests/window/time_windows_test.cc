#include "weir/window/time_windows.h"

#include <gmock/gmock.h>

#include <cstdlib>

#include "support/errors.h"
#include "weir/core/error.h"
#include "weir/window/detail/watermark_valve.h"

namespace weir {
namespace {

using namespace std::chrono;
using testing::HasSubstr;

Timestamp atTick(std::int64_t ticks) { return Timestamp(Duration(ticks)); }

Window holding(const TimeWindows& windows, Timestamp time) {
  return windows[windows.lastIndex(time)];
}

TEST(TimeWindows, OffsetsAndTimesBeforeTheEpoch) {
  EXPECT_EQ(holding(tumbling(10ns), atTick(-1)), (Window{atTick(-10), atTick(0)}));
  EXPECT_EQ(holding(tumbling(10ns, 3ns), atTick(2)), (Window{atTick(-7), atTick(3)}));
  EXPECT_EQ(holding(tumbling(10ns, -3ns), atTick(7)), (Window{atTick(7), atTick(17)}));
}

TEST(TimeWindows, SlicesEndWhereAnyWindowStartsOrEnds) {
  const TimeWindows windows = sliding(10ns, 4ns);
  EXPECT_EQ(windows.sliceAt(atTick(5)), (Window{atTick(4), atTick(6)}));
  EXPECT_EQ(windows.sliceAt(atTick(6)), (Window{atTick(6), atTick(8)}));
  EXPECT_EQ(windows[windows.firstIndex(atTick(5))].start, atTick(-4));
  EXPECT_EQ(windows[windows.firstIndex(atTick(6))].start, atTick(0));
}

TEST(TimeWindows, BoundsSaturate) {
  EXPECT_EQ(holding(tumbling(24h), maxTime - tick).end, maxTime);
  EXPECT_EQ(holding(tumbling(24h), minTime + tick).start, minTime);
  EXPECT_EQ(holding(calendarDays("Asia/Tokyo"), maxTime - tick).end, maxTime);
  EXPECT_EQ(holding(calendarDays("Asia/Tokyo"), minTime + tick).start, minTime);
}

TEST(TimeWindows, RefuseImpossibleShapes) {
  const auto message = [](auto make) { return test::messageOf<UsageError>(make); };
  EXPECT_THAT(message([] { tumbling(0s); }), HasSubstr("size must be positive, not 0s"));
  EXPECT_THAT(message([] { sliding(1s, -1s); }), HasSubstr("slide must be positive"));
  EXPECT_THAT(message([] { tumbling(1min, -60s); }), HasSubstr("offset (-1min)"));
  EXPECT_THAT(message([] { sliding(24h, 1ms); }), HasSubstr("use a longer slide"));
  EXPECT_THAT(message([] { calendarDays("UTC", 0); }), HasSubstr("days, not 0"));
}

TEST(CalendarDays, WeeksStartOnTheChosenDay) {
  EXPECT_EQ(holding(calendarDays("Europe/Berlin", 7, 4), sys_days(2024y / 3 / 28)),
            (Window{sys_days(2024y / 3 / 24) + 23h, sys_days(2024y / 3 / 31) + 22h}));
}

TEST(CalendarDays, MidnightsThatWereSkippedOrRepeated) {
  // São Paulo went from 23:59:59 to 01:00, and Havana from 00:59:59 back to 00:00.
  EXPECT_EQ(holding(calendarDays("America/Sao_Paulo"), sys_days(2018y / 11 / 4) + 12h),
            (Window{sys_days(2018y / 11 / 4) + 3h, sys_days(2018y / 11 / 5) + 2h}));
  EXPECT_EQ(holding(calendarDays("America/Havana"), sys_days(2018y / 11 / 4) + 12h),
            (Window{sys_days(2018y / 11 / 4) + 4h, sys_days(2018y / 11 / 5) + 5h}));
  // Samoa had no 30 December 2011.
  const Timestamp jump = sys_days(2011y / 12 / 30) + 10h;
  EXPECT_EQ(holding(calendarDays("Pacific/Apia"), jump - tick), (Window{jump - 24h, jump}));
  EXPECT_EQ(holding(calendarDays("Pacific/Apia"), jump), (Window{jump, jump + 24h}));
}

TEST(WatermarkValve, PassesTheLeastAndNeverFalls) {
  WatermarkValve valve(2);
  EXPECT_EQ(valve.advance(0, atTick(10)), minTime);
  EXPECT_EQ(valve.advance(1, atTick(4)), atTick(4));
  EXPECT_EQ(valve.advance(1, atTick(2)), atTick(4));
  EXPECT_EQ(valve.advance(1, atTick(20)), atTick(10));
}

TEST(WatermarkValve, AnIdleInputCountsAgainOnceItHasCaughtUp) {
  WatermarkValve valve(2);
  valve.advance(0, atTick(10));
  EXPECT_EQ(valve.idle(1), atTick(10));
  EXPECT_EQ(valve.advance(1, atTick(99)), atTick(10));
  valve.activate(1);
  valve.advance(1, atTick(5));
  EXPECT_EQ(valve.advance(0, atTick(12)), atTick(12));
  valve.advance(1, atTick(13));
  EXPECT_EQ(valve.advance(0, atTick(30)), atTick(13));
}

TEST(WatermarkValve, RisesToTheGreatestWhenAllAreIdle) {
  WatermarkValve valve(2);
  valve.advance(0, atTick(10));
  valve.advance(1, atTick(4));
  EXPECT_EQ(valve.idle(0), atTick(4));
  EXPECT_EQ(valve.idle(1), atTick(10));
  EXPECT_TRUE(valve.allIdle());
}

TEST(WatermarkValve, TimeEndsOnlyWhenEveryInputHas) {
  WatermarkValve valve(2);
  valve.advance(0, atTick(10));
  valve.end(0);
  valve.activate(0);
  EXPECT_EQ(valve.idle(1), atTick(10));
  EXPECT_EQ(valve.end(1), maxTime);
}

}  // namespace
}  // namespace weir
