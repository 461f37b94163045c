// What goes wrong in windowed jobs, and the right answer to each. Rows are times in seconds.

#include <gmock/gmock.h>

#include <cstdlib>
#include <ctime>

#include "support/errors.h"
#include "support/rows.h"
#include "support/temp_dir.h"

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
