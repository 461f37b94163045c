// Statistics in pipelines, in any batches, on any threads and with a restore after every step.

#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <random>
#include <set>

#include "support/rows.h"
#include "weir/testing/script.h"

namespace weir::test::statistics {
namespace {

using namespace std::chrono;

struct Reading {
  int key = 0;
  std::optional<int> value;
  Timestamp time;
};
WEIR_FIELDS(Reading, key, value, time);

using Values = std::vector<int>;
using Summary = std::tuple<std::optional<double>, std::optional<double>, std::int64_t>;

/// The sketches are exact for so few and so small values.
auto summarize(const auto& aggregate) {
  return aggregate(median(&Reading::value), approxPercentile(&Reading::value, 0.75),
                   approxCountDistinct(&Reading::value));
}

Summary summaryOf(const std::vector<Reading>& readings) {
  Values values;
  for (const Reading& reading : readings) {
    if (reading.value) values.push_back(*reading.value);
  }
  if (values.empty()) return {};
  std::ranges::sort(values);
  const auto quartile = [&](std::size_t quarters) {
    const std::size_t place = (values.size() - 1) * quarters;
    const int low = values[place / 4], high = values[(place + 3) / 4];
    return low + (high - low) * static_cast<double>(place % 4) / 4;
  };
  return {quartile(2), quartile(3), std::ssize(std::set(values.begin(), values.end()))};
}

/// Readings about one `unit` apart, and up to `disorder` of them out of order.
std::vector<Reading> randomReadings(unsigned seed, Duration unit, unsigned disorder) {
  std::mt19937 random(seed);
  std::vector<Reading> readings(24);
  for (int i = -8; Reading & reading : readings) {
    reading.key = static_cast<int>(random() % 2);
    if (random() % 4 != 0) reading.value = static_cast<int>(random() % 9) - 3;
    reading.time = Timestamp((i++ - static_cast<int>(random() % (disorder + 1))) * unit);
  }
  return readings;
}

Script<Reading> scriptOf(const std::vector<Reading>& readings, Duration lag) {
  Script<Reading> script;
  Timestamp watermark = minTime;
  for (const Reading& reading : readings) {
    script.tupleAt(reading.time, reading);
    if (reading.time - lag <= watermark) continue;
    watermark = reading.time - lag;
    script.watermark(watermark);
  }
  return script.end();
}

using ByWindow = std::map<std::pair<Window, int>, Summary>;

/// Expects the same last results from shared slices and from a trigger that also fires early.
void expectWindows(const TimeWindows& windows, Duration unit, const auto& windowsOf) {
  for (unsigned seed = 1; seed <= 2; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const std::vector<Reading> readings = randomReadings(seed, unit, 5);
    std::map<std::pair<Window, int>, std::vector<Reading>> contents;
    for (Timestamp watermark = minTime; const Reading& reading : readings) {
      for (const Window& window : windowsOf(reading.time)) {
        if (window.last() > watermark) contents[{window, reading.key}].push_back(reading);
      }
      watermark = std::max(watermark, reading.time - 2 * unit);
    }
    ByWindow expected;
    for (const auto& [place, own] : contents) expected[place] = summaryOf(own);

    for (const bool triggers : {false, true}) {
      const auto transcript = scriptOf(readings, 2 * unit).verify([&](const Stream<Reading>& in) {
        const auto windowed = in.keyBy(&Reading::key).window(windows);
        return summarize([&](const auto&... all) {
          return triggers ? windowed.trigger(ContinuousEventTimeTrigger(3 * unit)).aggregate(all...)
                          : windowed.aggregate(all...);
        });
      });
      ByWindow actual;
      for (const auto& each : transcript.tuples()) actual[{each.window, each.key}] = each.value;
      EXPECT_TRUE(actual == expected) << (triggers ? "with a trigger" : "with slices");
    }
  }
}

using WindowsOf = std::function<std::vector<Window>(Timestamp)>;

TEST(StatisticsInPipelines, OverCumulatingWindows) {
  expectWindows(cumulating(1min, 15s), 7s, WindowsOf([](Timestamp time) {
                  std::vector<Window> all;
                  const Timestamp start = floor<minutes>(time);
                  for (Timestamp end = start + 1min; end > time; end -= 15s)
                    all.push_back({start, end});
                  return all;
                }));
}

TEST(StatisticsInPipelines, OverCalendarMonths) {
  expectWindows(
      calendarMonths("Asia/Tokyo"), 161h, WindowsOf([](Timestamp time) {
        const year_month_day date(floor<days>(time + 9h));
        const year_month_day first = date.year() / date.month() / 1;
        return std::vector<Window>{{sys_days(first) - 9h, sys_days(first + months(1)) - 9h}};
      }));
}

/// For each reading, the summary of the last five of its key.
std::vector<Summary> movingSummaries(const std::vector<Reading>& readings) {
  std::vector<Summary> all;
  std::map<int, std::vector<Reading>> frames;
  for (const Reading& reading : readings) {
    std::vector<Reading>& frame = frames[reading.key];
    frame.push_back(reading);
    if (frame.size() > 5) frame.erase(frame.begin());
    all.push_back(summaryOf(frame));
  }
  return all;
}

std::vector<Summary> valuesOf(const auto& transcript) {
  std::vector<Summary> all;
  for (const auto& result : transcript.tuples()) all.push_back(result.value);
  return all;
}

TEST(StatisticsInPipelines, OverFramesAndSlidingCounts) {
  const std::vector<Reading> readings = randomReadings(3, 1s, 0);
  const Script<Reading> script = scriptOf(readings, 1s);
  EXPECT_EQ(valuesOf(script.verify([](const Stream<Reading>& in) {
              return summarize([&](const auto&... all) {
                return in.keyBy(&Reading::key).over(lastRows(5), all...);
              });
            })),
            movingSummaries(readings));
  const std::vector<Summary> whenFull = valuesOf(script.verify([](const Stream<Reading>& in) {
    return summarize([&](const auto&... all) {
      return in.keyBy(&Reading::key).window(sliding(Count(5))).aggregate(all...);
    });
  }));
  std::vector<Summary> expected;
  const std::vector<Summary> moving = movingSummaries(readings);
  std::map<int, int> seen;
  for (std::size_t i = 0; i < readings.size(); ++i) {
    if (++seen[readings[i].key] >= 5) expected.push_back(moving[i]);
  }
  EXPECT_EQ(whenFull, expected);
}

TEST(StatisticsInPipelines, OverATableThatChanges) {
  std::mt19937 random(4);
  Script<Change<Reading>> script;
  std::map<int, std::vector<Reading>> table;
  for (const Reading& reading : randomReadings(4, 1s, 0)) {
    std::vector<Reading>& rows = table[reading.key];
    if (!rows.empty() && random() % 2 == 0) {
      std::swap(rows[random() % rows.size()], rows.back());
      script.tuple({ChangeKind::Delete, rows.back()});
      rows.pop_back();
    }
    script.tuple({ChangeKind::Insert, rows.emplace_back(reading)});
  }
  const auto transcript = script.end().verify([](const Stream<Change<Reading>>& in) {
    return summarize([&](const auto&... all) {
      return ChangingStream(in).keyBy(&Reading::key).aggregate(all...).changes();
    });
  });
  std::map<int, Summary> last;
  for (const auto& change : transcript.tuples()) last[change.row.key] = change.row.value;
  for (const auto& [key, rows] : table) EXPECT_EQ(last[key], summaryOf(rows)) << "key " << key;
}

}  // namespace
}  // namespace weir::test::statistics
