// What goes wrong in windowed jobs, and the right answer to each. Rows are times in seconds.

#include <gmock/gmock.h>

#include <cstdlib>
#include <ctime>

#include "support/errors.h"
#include "support/rows.h"
#include "support/temp_dir.h"
#include "weir/testing/script.h"

namespace weir::test {
namespace {

using namespace std::chrono;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

auto countByTens(const Stream<int>& rows) {
  return rows.eventTime(atSecond)
      .keyBy([](int) { return 0; })
      .window(tumbling(10s))
      .aggregate(count());
}

TEST(Pitfall, TheLastWindowFiresAtTheEndOfInput) {
  Job job;
  const std::string& results = textOf(countByTens(job.from({1, 2, 12})));
  job.run();
  EXPECT_EQ(results, "[0,10)=2 [10,20)=1 F");
}

TEST(Pitfall, LateRowsAreCountedAndCanBeKept) {
  Job job;
  const auto windows = countByTens(job.from({8, 3, 12, 4}));
  const std::string& results = textOf(windows);
  std::vector<int> late;
  windows.late().into(late);
  EXPECT_EQ(job.run().late(), 1);
  EXPECT_EQ(results, "[0,10)=2 [10,20)=1 F");
  EXPECT_THAT(late, ElementsAre(4));
}

TEST(Pitfall, LateRowsAreInTheSummaryWithNoSetup) {
  Job job;
  textOf(countByTens(job.from({8, 3, 12, 4})));
  EXPECT_EQ(job.run().summary(), "4 rows in, 2 out, 1 late, 0 skipped");
}

TEST(Pitfall, EarlyResultsKeepTheirTail) {
  Job job;
  std::vector<WindowResult<NoKey, std::int64_t>> results;
  job.from({1, 2, 3, 4, 12})
      .eventTime(atSecond)
      .window(tumbling(10s))
      .trigger(flushOnCleanup(purging(CountTrigger(3))))
      .aggregate(count())
      .into(results);
  job.run();
  const Window first{atSecond(0), atSecond(10)}, second{atSecond(10), atSecond(20)};
  EXPECT_EQ(results, (decltype(results){{first, {}, 3, Timing::Early, false, 0},
                                        {first, {}, 1, Timing::OnTime, true, 1},
                                        {second, {}, 1, Timing::OnTime, true, 0}}));
}

TEST(Pitfall, EmptyWindowsComeOnRequest) {
  for (const RunOptions& way : everyWay()) {
    Job job;
    const auto windows = job.from({1, 25}).eventTime(atSecond).window(tumbling(10s));
    const std::string& without = textOf(windows.aggregate(count()));
    const std::string& with = textOf(windows.emitEmpty().aggregate(count()));
    job.run(way);
    EXPECT_EQ(without, "[0,10)=1 [20,30)=1 F");
    EXPECT_EQ(with, "[0,10)=1 [10,20)=0 [20,30)=1 F");
  }
}

TEST(Pitfall, AFastClockMakesRowsLateAndTheWarningNamesItsRow) {
  for (const RunOptions& way : everyWay()) {
    Job job;
    const std::string& results = textOf(countByTens(job.from({1, 2, 500000, 3, 12})));
    EXPECT_THAT(
        job.run(way).warnings,
        ElementsAre(HasSubstr("2 tuples were late behind tuple 3 of its input, whose time is "
                              "1970-01-06T18:53:20Z")));
    EXPECT_EQ(results, "[0,10)=2 [500000,500010)=1 F");
  }
}

/// The results, each after the number of the row that caused it.
std::string withJumpLimit(std::initializer_list<int> rows) {
  Script<int> script;
  for (const int row : rows) script.tuple(row);
  const auto transcript = script.verify([](const Stream<int>& in) {
    return in.eventTime(atSecond, {.jumpLimit = 100s}).window(tumbling(10s)).aggregate(count());
  });
  EXPECT_EQ(transcript.report.late(), 0);
  std::string text;
  for (const auto& [step, result, time, marker] : transcript.entries) {
    text += std::to_string(step + 1) + ": " + toText(result->window) + "=" +
            std::to_string(result->value) + " ";
  }
  return text;
}

TEST(Pitfall, AJumpLimitIgnoresAFastClockButFollowsARealGap) {
  EXPECT_EQ(withJumpLimit({1, 2, 1000000, 3, 12}), "5: [0,10)=3 ");
  EXPECT_EQ(withJumpLimit({1, 500, 501, 502, 510}), "4: [0,10)=1 5: [500,510)=3 ");
  EXPECT_EQ(withJumpLimit({1, 500, 500, 2, 500, 500}), "");
  EXPECT_EQ(withJumpLimit({1, 500, 1000000, 501, 502, 510}), "4: [0,10)=1 6: [500,510)=3 ");
}

struct Reading {
  Timestamp time;
  int value = 0;
};
WEIR_FIELDS(Reading, time, value);

FilesOf<Reading> readings(const std::string& path, BadRows badRows) {
  return csv<Reading>(
      path, {.header = false, .time = {.epochUnit = EpochUnit::Seconds}, .badRows = badRows});
}

auto sumByTens(const Stream<Reading>& rows) {
  return rows.eventTime(&Reading::time).window(tumbling(10s)).aggregate(sum(&Reading::value));
}

TEST(Pitfall, ABadRowStopsTheJobAndSaysWhere) {
  const TempDir dir;
  const std::string path = dir.write("in.csv", "1,5\n2,abc\n3,7\n");
  for (const RunOptions& way : everyWay()) {
    Job job;
    const std::string& results = textOf(sumByTens(job.read(readings(path, BadRows::Fail))));
    EXPECT_THAT(messageOf<OperatorError>([&] { job.run(way); }),
                AllOf(HasSubstr(path + ":2:"), HasSubstr("column \"2\""), HasSubstr("\"abc\"")));
    EXPECT_EQ(results, "");
  }
}

TEST(Pitfall, ASkippedRowIsCountedKeptAndMovesNoWatermark) {
  const TempDir dir;
  const std::string path = dir.write("in.csv", "1,5\n200,abc\n3,7\n");
  for (const RunOptions& way : everyWay()) {
    Job job;
    const auto rows = job.read(readings(path, BadRows::Skip));
    const std::string& results = textOf(sumByTens(rows));
    std::vector<BadRow> rejected;
    rows.rejected().into(rejected);
    EXPECT_EQ(job.run(way).skipped(), 1);
    EXPECT_EQ(results, "[0,10)=12 F");
    ASSERT_EQ(rejected.size(), 1U);
    EXPECT_EQ(std::tie(rejected[0].file, rejected[0].line, rejected[0].record),
              std::tuple(path, 2U, "200,abc"));
    EXPECT_THAT(rejected[0].reason, HasSubstr("number"));
  }
}

TEST(Pitfall, LocalDaysFollowTheClockChangeWhateverTheMachinesZone) {
  const sys_days march10 = 2013y / 3 / 10, november3 = 2013y / 11 / 3;
  for (const char* machineZone : {"Asia/Kolkata", "UTC"}) {
    setenv("TZ", machineZone, 1);
    tzset();
    Job job;
    std::vector<Window> days;
    job.from<Timestamp>({march10 + 5h, march10 + 28h + 30min, november3 + 28h + 30min})
        .eventTime(std::identity())
        .window(calendarDays("America/New_York"))
        .aggregate(count())
        .forEach([&](const auto& result) { days.push_back(result.window); });
    job.run();
    EXPECT_THAT(
        days, ElementsAre(Window{march10 + 5h, march10 + 28h}, Window{march10 + 28h, march10 + 52h},
                          Window{november3 + 4h, november3 + 29h}));
  }
  EXPECT_THROW(calendarDays("America/Gotham"), UsageError);
}

TEST(Pitfall, ResultsDoNotVaryWithBatchesThreadsOrReadSpeed) {
  for (const RunOptions& way : everyWay()) {
    for (const bool trickle : {false, true}) {
      Job job;
      std::atomic<int> taken = 0;
      // Each row waits until the one before it has been taken, so each travels alone.
      const auto oneByOne = [&](const Emit<int>& emit) {
        for (const int row : {1, 12, 3}) {
          const int before = taken;
          emit(row);
          taken.wait(before);
        }
      };
      const Stream<int> rows = trickle ? job.source<int>(oneByOne) : job.from({1, 12, 3});
      const std::string& results = textOf(countByTens(rows));
      rows.forEach([&](int) {
        ++taken;
        taken.notify_one();
      });
      EXPECT_EQ(job.run(way).late(), 1);
      EXPECT_EQ(results, "[0,10)=1 [10,20)=1 F");
    }
  }
}

}  // namespace
}  // namespace weir::test
