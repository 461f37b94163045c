#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <future>

#include "support/errors.h"
#include "support/rows.h"
#include "support/temp_dir.h"
#include "weir/runtime/detail/operator_notes.h"

namespace weir::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

struct Purchase {
  int second = 0;
  std::string shop, item;
};
WEIR_FIELDS(Purchase, second, shop, item);

Timestamp timeOf(const Purchase& sale) { return atSecond(sale.second); }

std::string salesAt(const std::vector<int>& seconds) {
  std::string text = "second,shop,item\n";
  for (const int second : seconds) text += std::to_string(second) + ",a,b\n";
  return text;
}

TEST(Files, ResultsAreWrittenFlatUnderTheNamesOfTheirParts) {
  const TempDir dir;
  Job job;
  const auto sales = job.read(jsonLines<Purchase>(
                                  dir.write("in.jsonl", R"({"second":1,"shop":"x","item":"tea"})")))
                         .eventTime(timeOf);
  sales.keyBy(&Purchase::shop, [](const Purchase& sale) { return sale.item.size(); })
      .window(tumbling(10s))
      .aggregate(count(), max(&Purchase::second), count(), collect(&Purchase::item).as("items"))
      .filter([](const auto&) { return true; })
      .write(csv(dir.path("out.csv")));
  sales.window(tumbling(10s)).aggregate(count()).write(jsonLines(dir.path("out.jsonl")));
  job.run();
  EXPECT_EQ(dir.read("out.csv"),
            "window_start,window_end,shop,key,count,max_second,count_2,items\n"
            "1970-01-01T00:00:00Z,1970-01-01T00:00:10Z,x,3,1,1,1,\"[\"\"tea\"\"]\"\n");
  EXPECT_EQ(dir.read("out.jsonl"), R"({"window_start":"1970-01-01T00:00:00Z",)"
                                   R"("window_end":"1970-01-01T00:00:10Z","count":1})"
                                   "\n");
}

TEST(Files, RollAtEachFiringWhateverTheBatchSize) {
  for (const std::size_t batchSize : {1, 2, 100}) {
    const TempDir dir;
    Job job;
    job.read(csv<Purchase>(dir.write("in.csv", salesAt({1, 2, 11, 25, 26, 27}))))
        .eventTime(timeOf)
        .window(tumbling(10s))
        .punctuate()
        .aggregate(count())
        .map([](const auto& result) { return result.value; })
        .write(csv(dir.path("out-{}.csv")).rolling({.atWindowMarker = true}));
    job.run({.batchSize = batchSize});
    EXPECT_EQ(dir.read("out-000000.csv"), "value\n2\n");
    EXPECT_EQ(dir.read("out-000001.csv"), "value\n1\n");
    EXPECT_EQ(dir.read("out-000002.csv"), "value\n3\n");
  }
}

TEST(Files, EveryOptionThatChangesTheBytesIsInTheFormatsName) {
  EXPECT_EQ(csv("out").formatName, "CSV");
  EXPECT_EQ(csv("out", {false, ';', "NA", true}).formatName,
            "CSV, no header, separator ';', missing 'NA', formulas guarded");
  EXPECT_EQ(jsonLines("out").formatName, "JSON Lines");
}

TEST(Files, ManyChunksArriveInOrderThroughCompression) {
  const TempDir dir;
  Job writer;
  writer.generate(100'000, [](auto i) { return Purchase{static_cast<int>(i), "a\nb", "c"}; })
      .write(csv(dir.path("sales.csv.zst")));
  writer.run();

  Job reader;
  int next = 0;
  reader.read(csv<Purchase>(dir.path("sales.csv.zst"))).forEach([&](const Purchase& sale) {
    next += sale.second == next && sale.shop == "a\nb";
  });
  reader.run({.threads = 3});
  EXPECT_EQ(next, 100'000);
}

TEST(Files, OfAGlobFollowEachOtherWithoutEventTime) {
  const TempDir dir;
  dir.write("b.csv", salesAt({1}));
  dir.write("a.csv", salesAt({5, 2}));
  Job job;
  std::vector<int> seconds;
  job.read(csv<Purchase>(dir.path("*.csv"))).map(&Purchase::second).into(seconds);
  job.run();
  EXPECT_THAT(seconds, ElementsAre(5, 2, 1));
}

TEST(Files, OfAGlobAreMergedWhateverElseLooksAtTheirRows) {
  const TempDir dir;
  dir.write("a.csv", salesAt({1, 12, 23}));
  dir.write("b.csv", salesAt({2, 11, 24}));
  for (const RunOptions& options : everyWay()) {
    for (const bool stepwise : {false, true}) {
      Job job;
      std::vector<int> seen;
      const auto sales = job.read(csv<Purchase>(dir.path("*.csv")));
      const auto timed = sales.filter([](const Purchase&) { return true; }).eventTime(timeOf);
      if (stepwise) job.stepwise({2});
      (stepwise ? timed : sales).forEach([&](const Purchase& sale) {
        seen.push_back(static_cast<int>(timeOf(sale).time_since_epoch() / 1s));
      });
      const std::string& counts = textOf(timed.window(tumbling(10s)).aggregate(count()));
      EXPECT_THAT(job.run(options).warnings, testing::IsEmpty());
      EXPECT_EQ(counts, "[0,10)=2 [10,20)=2 [20,30)=2 F");
      EXPECT_THAT(seen, ElementsAre(1, 2, 11, 12, 23, 24));
    }
  }
}

TEST(Files, OfAGlobAreMergedThroughStepsWithState) {
  const TempDir dir;
  dir.write("a.csv", salesAt({1, 12, 23}));
  dir.write("b.csv", salesAt({2, 11, 24}));
  for (const RunOptions& options : everyWay()) {
    for (const bool changesType : {false, true}) {
      Job job;
      const auto sales = job.read(csv<Purchase>(dir.path("*.csv")));
      const auto seconds =
          changesType ? sales.map([](const Purchase& sale) mutable { return sale.second; })
                      : sales.filter([seen = 0](const Purchase&) mutable { return ++seen > 0; })
                            .map(&Purchase::second);
      if (changesType) {
        detail::notesOf(job, {0}).likelyTime = [](const void* sale) {
          return timeOf(*static_cast<const Purchase*>(sale));
        };
      }
      const std::string& counts =
          textOf(seconds.eventTime(atSecond).window(tumbling(10s)).aggregate(count()));
      EXPECT_THAT(job.run(options).warnings, testing::IsEmpty());
      EXPECT_EQ(counts, "[0,10)=2 [10,20)=2 [20,30)=2 F");
    }
  }
}

TEST(Files, OfAGlobAreNotPutOffByAWrongTimeThatAStepWithStateDrops) {
  constexpr int far = 2'000'000'000;
  const std::vector<std::pair<std::string, std::string>> cases{
      {salesAt({1, 500, 2, 13}), salesAt({21, 32})},
      {salesAt({500, 1, 2, 13}), salesAt({21, 32})},
      {salesAt({1, 2, 500, 13, 600}), salesAt({21, 32})},
      {salesAt({1, 500, 2, 13}), salesAt({-far, 21, 32})},
      {salesAt({1, 2, 13}), salesAt({far, 21, 32})},
      {salesAt({1, far, 13, 32}), salesAt({2, 21})},
  };
  for (const auto& [first, second] : cases) {
    const TempDir dir;
    dir.write("a.csv", first);
    dir.write("b.csv", second);
    for (const RunOptions& options : everyWay()) {
      Job job;
      const auto sane = job.read(csv<Purchase>(dir.path("*.csv")))
                            .filter([seen = 0](const Purchase& sale) mutable {
                              return ++seen > 0 && sale.second > 0 && sale.second < 100;
                            });
      const std::string& counts =
          textOf(sane.eventTime(timeOf).window(tumbling(10s)).aggregate(count()));
      job.run(options);
      EXPECT_EQ(counts, "[0,10)=2 [10,20)=1 [20,30)=1 [30,40)=1 F") << first << second;
    }
  }
}

TEST(Files, OfAGlobAreMergedAcrossAGapOfYearsBehindAStepWithState) {
  const TempDir dir;
  dir.write("a.csv", salesAt({1, 2, 3, 900'000'000, 900'000'001}));
  dir.write("b.csv", salesAt({4, 500'000'000}));
  Job job;
  std::vector<int> order;
  job.read(csv<Purchase>(dir.path("*.csv")))
      .map(&Purchase::second)
      .filter([seen = 0](int /*second*/) mutable { return ++seen > 0; })
      .eventTime(atSecond, {.jumpLimit = std::nullopt})
      .into(order);
  job.run();
  EXPECT_THAT(order, ElementsAre(1, 2, 3, 4, 500'000'000, 900'000'000, 900'000'001));
}

TEST(Files, OfAGlobAreMergedByTheTimesOfEveryBranch) {
  const TempDir dir;
  dir.write("a.csv", salesAt({1, 11, 21}));
  dir.write("b.csv", salesAt({2, 12, 22}));
  Job job;
  const auto seconds = job.read(csv<Purchase>(dir.path("*.csv"))).map(&Purchase::second);
  for (const int rest : {0, 1})
    seconds.filter([rest](int second) { return second % 2 == rest; }).eventTime(atSecond);
  std::vector<int> order;
  seconds.into(order);
  job.run();
  EXPECT_THAT(order, ElementsAre(1, 2, 11, 12, 21, 22));
}

TEST(Files, OfAGlobAreMergedPastWrongTimesAndRealGapsUnderAJumpLimit) {
  const TempDir dir;
  dir.write("a.csv", salesAt({1, 9000, 9001, 12, 23, 500, 501, 502, 513}));
  dir.write("b.csv", salesAt({2, 11, 24, 35, 503, 504, 505, 512}));
  for (const RunOptions& options : everyWay()) {
    Job job;
    const auto timed = job.read(csv<Purchase>(dir.path("*.csv")))
                           .map(&Purchase::second)
                           .eventTime(atSecond, {.jumpLimit = 100s});
    std::vector<int> order;
    timed.into(order);
    const std::string& counts = textOf(timed.window(tumbling(10s)).aggregate(count()));
    EXPECT_THAT(job.run(options).warnings, testing::Not(Contains(HasSubstr("not merged"))));
    EXPECT_THAT(order, ElementsAre(1, 9000, 9001, 2, 11, 12, 23, 500, 501, 24, 35, 503, 504, 502,
                                   505, 512, 513));
    EXPECT_EQ(counts,
              "[0,10)=2 [10,20)=2 [20,30)=2 [30,40)=1 [500,510)=6 [510,520)=2 "
              "[9000,9010)=2 F");
  }
}

TEST(Files, OfAGlobAreMergedByTimeSoThatNoneMakesAnotherLate) {
  const TempDir dir;
  dir.write("a.csv", salesAt({21, 22, 31, 23}));
  dir.write("b.csv", salesAt({-1, 1, 12, 11, 25, 40}));
  dir.write("c.csv", salesAt({}));
  dir.write("d.csv", salesAt({2, 13, 24}));
  for (const RunOptions& way : everyWay()) {
    Job job;
    const auto seconds = job.read(csv<Purchase>(dir.path("*.csv")))
                             .filter([](const Purchase& sale) { return sale.second > 0; })
                             .eventTime(timeOf)
                             .map(&Purchase::second);
    std::vector<int> order, late;
    seconds.into(order);
    seconds.window(tumbling(10s)).aggregate(count()).late().into(late);
    EXPECT_THAT(job.run(way)["read"].out, ElementsAre(13, 0));
    EXPECT_THAT(order, ElementsAre(1, 2, 12, 11, 13, 21, 22, 24, 25, 31, 23, 40));
    EXPECT_THAT(late, ElementsAre(23));
  }
}

TEST(Files, MoreConsecutiveOnesThanCanBeOpenAtOnceAreRead) {
  const TempDir dir;
  for (int i = 0; i < 200; ++i) dir.write(std::to_string(i) + ".csv", salesAt({2 * i, 2 * i + 1}));
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  const rlimit low{64, limit.rlim_max};
  setrlimit(RLIMIT_NOFILE, &low);
  Job job;
  int next = 0;
  job.read(csv<Purchase>(dir.path("*.csv"))).eventTime(timeOf).forEach([&](const Purchase& sale) {
    next += sale.second == next;
  });
  EXPECT_NO_THROW(job.run());
  setrlimit(RLIMIT_NOFILE, &limit);
  EXPECT_EQ(next, 400);
}

TEST(Files, APipeIsReadAsItComesAndCanBeStopped) {
  const TempDir dir;
  ASSERT_EQ(mkfifo(dir.path("pipe").c_str(), 0600), 0);
  Job job;
  std::promise<int> arrived;
  job.read(csv<Purchase>(dir.path("pipe"))).forEach([&](const Purchase& s) {
    arrived.set_value(s.second);
  });
  job.start({.threads = 2});
  const int pipe = open(dir.path("pipe").c_str(), O_WRONLY);
  const std::string text = salesAt({7});
  ASSERT_EQ(write(pipe, text.data(), text.size()), std::ssize(text));
  EXPECT_EQ(arrived.get_future().get(), 7);
  job.stop();
  EXPECT_TRUE(job.wait().stopped);
  close(pipe);
}

TEST(Files, OutputThatNamesTheInputIsRefused) {
  const TempDir dir;
  const std::string path = dir.write("sales.csv", salesAt({1}));
  Job job;
  job.read(csv<Purchase>(path)).write(csv(dir.path("./sales.csv")));
  EXPECT_THAT(messageOf<UsageError>([&] { job.run(); }), HasSubstr("the same file"));
  EXPECT_EQ(dir.read("sales.csv"), salesAt({1}));
}

TEST(Files, AnEarlierOutputSurvivesAJobThatFailsBeforeItsFirstResult) {
  const TempDir dir;
  Job job;
  job.read(csv<Purchase>(dir.write("in.csv", "other,columns\n1,2\n")))
      .write(csv(dir.write("out.csv", "precious")));
  EXPECT_THROW(job.run(), OperatorError);
  EXPECT_EQ(dir.read("out.csv"), "precious");
}

TEST(Files, NoRowsGiveAHeaderAndMissingPathsFailAtOnce) {
  const TempDir dir;
  Job job;
  const auto sales = job.read(csv<Purchase>(dir.write("in.csv", salesAt({}))));
  sales.write(csv(dir.path("out.csv")));
  EXPECT_THROW(job.read(csv<Purchase>(dir.write("empty.csv", ""))), DataError);
  EXPECT_THROW(job.read(csv<Purchase>(dir.path("absent.csv"))), IoError);
  EXPECT_THROW(sales.write(csv(dir.path("absent/out.csv"))), IoError);
  job.run();
  EXPECT_EQ(dir.read("out.csv"), salesAt({}));
}

}  // namespace
}  // namespace weir::test
