// Cumulating windows, and those of calendar months.

#include <gmock/gmock.h>

#include <map>
#include <random>

#include "support/errors.h"
#include "weir/window/aggregates.h"
#include "weir/window/event_time_window.h"

namespace weir::periods {
namespace {

using namespace std::chrono;
using testing::HasSubstr;

Timestamp timeAt(std::int64_t ticks) { return Timestamp(Duration(ticks)); }

std::vector<Window> windowsAt(const TimeWindows& windows, Timestamp time) {
  std::vector<Window> all;
  for (auto index = windows.firstIndex(time); index <= windows.lastIndex(time); ++index)
    all.push_back(windows[index]);
  return all;
}

TEST(CumulatingWindows, GrowFromTheStartOfTheirPeriod) {
  const TimeWindows windows = cumulating(12ns, 4ns, 5ns);
  EXPECT_EQ(windowsAt(windows, timeAt(-1)),
            (std::vector<Window>{{timeAt(-7), timeAt(1)}, {timeAt(-7), timeAt(5)}}));
  EXPECT_EQ(windowsAt(windows, timeAt(5)).size(), 3U);
  EXPECT_EQ(windows.sliceAt(timeAt(-1)), (Window{timeAt(-3), timeAt(1)}));
  EXPECT_EQ(cumulating(1h, 10min).describe(), "windows of 1h cumulating every 10min");
  EXPECT_EQ(cumulating(1h, 1h).describe(), tumbling(1h).describe());
}

TEST(CumulatingWindows, SaturateWithNoWindowTwice) {
  const TimeWindows windows = cumulating(24h, 1min);
  EXPECT_EQ(windowsAt(windows, minTime + tick).back().start, minTime);
  ASSERT_EQ(windowsAt(windows, maxTime - tick).size(), 1U);
  auto counts = eventTimeWindow<int>(windows).aggregate(count());
  std::vector<Window> fired;
  counts.onResult([&](const auto& result) { fired.push_back(result.window); });
  counts.insert(1, maxTime - tick);
  counts.advanceWatermark(maxTime);
  EXPECT_EQ(fired, windowsAt(windows, maxTime - tick));
}

TEST(CumulatingWindows, RefuseImpossibleShapes) {
  const auto message = [](const auto& make) { return test::messageOf<UsageError>(make); };
  EXPECT_THAT(message([] { cumulating(10s, 3s); }), HasSubstr("multiple of its step (3s)"));
  EXPECT_THAT(message([] { cumulating(10s, 0s); }), HasSubstr("step must be positive"));
  EXPECT_THAT(message([] { cumulating(10s, 5s, 10s); }), HasSubstr("offset"));
  EXPECT_THAT(message([] { cumulating(10s, 1ns); }), HasSubstr("longer step"));
  EXPECT_THAT(message([] { calendarMonths("UTC", 0); }), HasSubstr("months, not 0"));
}

TEST(CalendarMonths, RunFromLocalMidnightOnTheFirst) {
  const auto only = [](Timestamp start, Timestamp end) {
    return std::vector<Window>{{start, end}};
  };
  const Timestamp march = sys_days(2024y / 3 / 1) + 5h, april = sys_days(2024y / 4 / 1) + 4h;
  const TimeWindows monthly = calendarMonths("America/New_York");
  EXPECT_EQ(windowsAt(monthly, march), only(march, april));
  EXPECT_EQ(windowsAt(monthly, march - tick), only(sys_days(2024y / 2 / 1) + 5h, march));
  EXPECT_EQ(windowsAt(calendarQuarters("Asia/Tokyo"), sys_days(1969y / 9 / 30) + 15h),
            only(sys_days(1969y / 10 / 1) - 9h, sys_days(1970y / 1 / 1) - 9h));
  EXPECT_EQ(windowsAt(calendarYears("Europe/London", 3), march),
            only(sys_days(2023y / 4 / 1) - 1h, sys_days(2024y / 4 / 1) - 1h));
  // Its clocks skipped from midnight to one on that day.
  EXPECT_EQ(windowsAt(calendarMonths("America/Asuncion"), sys_days(2017y / 10 / 9))[0].start,
            sys_days(2017y / 10 / 1) + 4h);
  EXPECT_EQ(calendarYears("UTC", 1).describe(), "windows of 12 months offset by 1 month in UTC");
}

TEST(CalendarMonths, CoverAllTimeBackToBack) {
  for (const int length : {1, 7, 1200}) {
    const TimeWindows windows = calendarMonths("Australia/Sydney", length, -5);
    Timestamp start = minTime;
    for (auto index = windows.firstIndex(minTime + tick); start < maxTime; ++index) {
      const Window window = windows[index];
      ASSERT_EQ(window.start, start);
      ASSERT_EQ(windows.firstIndex(start + tick), index);
      ASSERT_EQ(windows.lastIndex(window.end - tick), index);
      ASSERT_EQ(windows.sliceAt(window.end - tick), window);
      start = window.end;
    }
    EXPECT_EQ(windows[INT64_MAX].start, maxTime);
  }
}

struct Sample {
  int id = 0, key = 0;
  std::int64_t time = 0;
};

struct Shape {
  std::int64_t size, step, offset, lag, lateness;
};

/// The last result of each window and key, which is the sum of a bit for each tuple.
struct Outcome {
  std::map<std::pair<Window, int>, std::int64_t> windows;
  std::vector<int> late;
  bool operator==(const Outcome&) const = default;
};

std::int64_t bitOf(const Sample& sample) { return std::int64_t{1} << sample.id; }

Outcome model(const std::vector<Sample>& samples, const Shape& shape) {
  Outcome outcome;
  std::int64_t watermark = INT64_MIN;
  for (const Sample& sample : samples) {
    std::int64_t start = sample.time;
    while ((start - shape.offset) % shape.size != 0) --start;
    bool taken = false;
    for (std::int64_t end = start + shape.step; end <= start + shape.size; end += shape.step) {
      if (end <= sample.time || end - 1 + shape.lateness <= watermark) continue;
      outcome.windows[{{timeAt(start), timeAt(end)}, sample.key}] += bitOf(sample);
      taken = true;
    }
    if (!taken) outcome.late.push_back(sample.id);
    watermark = std::max(watermark, sample.time - shape.lag - 1);
  }
  return outcome;
}

/// Restores the window after each tuple, if it `restores`.
Outcome run(EventTimeWindow<Sample, int, std::int64_t> window, const std::vector<Sample>& samples,
            const Shape& shape, bool restores) {
  Outcome outcome;
  window.onResult([&](const auto& result) {
    const auto [entry, isNew] =
        outcome.windows.insert_or_assign({result.window, result.key}, result.value);
    EXPECT_TRUE(isNew || shape.lateness > 0);
  });
  window.onLate([&](const Sample& sample) { outcome.late.push_back(sample.id); });
  for (const Sample& sample : samples) {
    window.insert(sample, timeAt(sample.time));
    window.advanceWatermark(timeAt(sample.time - shape.lag - 1));
    if (!restores) continue;
    Checkpoint saved;
    window.checkpoint(saved);
    window.reset(saved);
  }
  window.advanceWatermark(maxTime);
  return outcome;
}

struct PlainBits {
  using State = std::int64_t;
  static void add(State& state, const Sample& sample) { state += bitOf(sample); }
  static State result(State state) { return state; }
};

struct GrowingBits : PlainBits {
  static constexpr bool grows = true;
  static void merge(State& state, State other) { state += other; }
};

TEST(CumulatingWindows, AgreeWithTheRulesOnEveryPath) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    std::mt19937 random(seed);
    const auto upTo = [&](std::int64_t n) { return static_cast<std::int64_t>(random() % n); };
    const std::int64_t step = 1 + upTo(6), size = step * (1 + upTo(7)), disorder = 1 + upTo(30);
    Shape shape{size, step, upTo(2 * size - 1) - size + 1, upTo(10), 0};
    std::vector<Sample> samples;
    std::int64_t now = -60;
    for (int id = 0; id < 60; ++id) {
      now += upTo(20) == 0 ? upTo(200) : upTo(3);
      samples.push_back({id, static_cast<int>(upTo(3)), now - upTo(disorder)});
    }
    const auto keyed = eventTimeWindow<Sample>(
        cumulating(Duration(size), Duration(step), Duration(shape.offset)), &Sample::key);
    const bool restores = seed % 4 == 0;
    const Outcome expected = model(samples, shape);
    ASSERT_TRUE(run(keyed.aggregate(sum(bitOf)), samples, shape, restores) == expected);
    ASSERT_TRUE(run(keyed.aggregate(GrowingBits()), samples, shape, restores) == expected);
    ASSERT_TRUE(run(keyed.aggregate(PlainBits()), samples, shape, restores) == expected);
    shape.lateness = upTo(8);
    ASSERT_TRUE(run(keyed.lateness(Duration(shape.lateness)).aggregate(sum(bitOf)), samples, shape,
                    restores) == model(samples, shape));
  }
}

TEST(CumulatingWindows, KeepOneStateForAKeyHoweverManyStepsHavePassed) {
  auto window = eventTimeWindow<int>(cumulating(1000ns, 1ns)).emitEmpty().aggregate(count());
  std::vector<std::int64_t> counts;
  window.onResult([&](const auto& result) { counts.push_back(result.value); });
  std::vector<std::size_t> bytes;
  for (int time = 0; time < 900; ++time) {
    window.insert(1, timeAt(time));
    window.advanceWatermark(timeAt(time));
    if (time % 800 != 10) continue;
    Checkpoint saved;
    window.checkpoint(saved);
    bytes.push_back(saved.bytes().size());
  }
  EXPECT_EQ(bytes.at(0), bytes.at(1));
  window.insert(1, timeAt(1002));
  window.advanceWatermark(timeAt(1003));
  EXPECT_EQ(std::vector(counts.begin() + 998, counts.end()),
            (std::vector<std::int64_t>{900, 900, 0, 0, 1, 1}));
}

}  // namespace
}  // namespace weir::periods
