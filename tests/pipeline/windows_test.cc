#include <gmock/gmock.h>

#include "support/errors.h"
#include "support/rows.h"
#include "support/script.h"

namespace weir::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Windows, CloseOnTheVeryTickThatTheLagAllows) {
  const auto lateOf = [](Duration probe) {
    Job job;
    job.from<Timestamp>({Timestamp(probe), Timestamp(9ns)})
        .eventTime(std::identity(), {.lag = 5ns})
        .window(tumbling(10ns))
        .aggregate(count());
    return job.run().late();
  };
  EXPECT_EQ(lateOf(14ns), 0);
  EXPECT_EQ(lateOf(15ns), 1);
}

TEST(Windows, TakeATupleThatIsLateForOnlySomeOfThem) {
  Job job;
  const std::string& results = textOf(job.from({1, 12, 7, 2})
                                          .eventTime(atSecond)
                                          .window(sliding(10s, 5s))
                                          .punctuate()
                                          .aggregate(last()));
  EXPECT_EQ(job.run().late(), 1);
  EXPECT_EQ(results, "[-5,5)=1 W [0,10)=1 W [5,15)=7 W [10,20)=12 W F");
}

TEST(Windows, UseTheEventTimeOfATupleThatHasLostItsAttribute) {
  Job job;
  const std::string& results = textOf(job.from({1, 2, 12})
                                          .eventTime(atSecond)
                                          .flatMap([](int) { return std::array{'x', 'y'}; })
                                          .filter([](char letter) { return letter == 'y'; })
                                          .window(tumbling(10s, 2s))
                                          .aggregate(count()));
  job.run();
  EXPECT_EQ(results, "[-8,2)=1 [2,12)=1 [12,22)=1 F");
}

TEST(Windows, FollowTheLatestEventTimeStep) {
  Job job;
  const std::string& results = textOf(job.from({101, 102, 103})
                                          .eventTime(atSecond)
                                          .map([](int n) mutable { return n - 100; })
                                          .eventTime(atSecond)
                                          .window(tumbling(10s))
                                          .aggregate(count()));
  job.run({.batchSize = 1});
  EXPECT_EQ(results, "[0,10)=3 F");
}

TEST(Windows, WaitForTheSlowerOfTwoMergedStreams) {
  Job job;
  const auto fast = job.from({1, 50}).eventTime(atSecond);
  const auto slow = job.from({2, 3, 4, 5, 11}).eventTime(atSecond);
  const std::string& results = textOf(fast.merge(slow).window(tumbling(10s)).aggregate(count()));
  EXPECT_EQ(job.run({.batchSize = 1}).late(), 0);
  EXPECT_EQ(results, "[0,10)=5 [10,20)=1 [50,60)=1 F");
}

TEST(Windows, Chain) {
  Job job;
  const std::string& results = textOf(job.from({1, 2, 9, 12, 19, 25})
                                          .eventTime(atSecond)
                                          .keyBy([](int n) { return n % 2; })
                                          .window(tumbling(10s))
                                          .aggregate(sum())
                                          .window(tumbling(20s))
                                          .aggregate(max([](const auto& r) { return r.value; })));
  EXPECT_EQ(job.run({.threads = 2}).late(), 0);
  EXPECT_EQ(results, "[0,20)=19 [20,40)=25 F");
}

TEST(Windows, ThatNoFinalMarkerReachesAreWarnedOf) {
  Job job;
  const OperatorModel endless{
      .outputs = {{.finalPunctuationPortScope = std::vector<std::size_t>{}}}};
  job.from({1})
      .eventTime(atSecond)
      .through<Relay>("loop", endless)
      .window(tumbling(10s))
      .aggregate(count());
  EXPECT_THAT(job.run().warnings, ElementsAre(HasSubstr("window: no final marker came")));
}

TEST(Windows, NeedEventTimeAndTimesInRange) {
  Job job;
  job.from({1}).map([](int n) { return n; }).window(tumbling(1s)).aggregate(count());
  EXPECT_EQ(messageOf<UsageError>([&] { job.run(); }),
            "input 0 of \"window\" needs event time, but the stream from \"from\" has none: "
            "add eventTime between them");
  EXPECT_THROW(job.from({1}).eventTime(atSecond, {.lag = -1s}), UsageError);

  Job other;
  other.from({1'700'000'000'000}).eventTime([](auto n) {
    return std::chrono::sys_seconds(n * 1s);
  });
  EXPECT_THAT(messageOf<OperatorError>([&] { other.run(); }), HasSubstr("check the unit"));
}

struct Event {
  Timestamp time;
  std::string key;
  double value = 0;
};

// Floats of very different sizes, so that any change in the order of a sum shows.
Event randomEvent(std::uint64_t i) {
  const std::uint64_t r = hashKey(hashKey(i));
  return {Timestamp(static_cast<int>(i + r % 700) * 1ms), "key " + std::to_string((r >> 12) % 60),
          std::ldexp(1 + static_cast<double>(r >> 44) / 3, static_cast<int>((r >> 24) % 60))};
}

TEST(Windows, GiveTheSameStreamOnAnyThreadsAndBatches) {
  const auto run = [](const RunOptions& way) {
    Job job;
    const auto first = job.generate(20'000, randomEvent)
                           .eventTime(&Event::time, {.lag = 100ms})
                           .keyBy(&Event::key)
                           .window(sliding(500ms, 200ms))
                           .aggregate(sum(&Event::value));
    const auto value = [](const auto& r) { return r.value; };
    const auto key = [](const auto& r) { return r.key; };
    const auto second = first.keyBy([](const auto& r) { return r.key.back(); })
                            .window(tumbling(1s))
                            .aggregate(sum(value), collect(key));
    std::tuple<std::vector<decltype(first)::Tuple>, std::vector<decltype(second)::Tuple>,
               std::vector<Timestamp>>
        out;
    first.into(get<0>(out));
    second.into(get<1>(out));
    first.late().map(&Event::time).into(get<2>(out));
    job.run(way);
    return out;
  };
  const auto expected = run({});
  EXPECT_GT(get<1>(expected).size(), 100U);
  EXPECT_GT(get<2>(expected).size(), 100U);
  for (const RunOptions& way : {RunOptions{1, 1}, {2, 7}, {2, 0}, {5, 0}}) {
    EXPECT_TRUE(run(way) == expected) << way.threads << " threads, batches of " << way.batchSize;
  }
}

TEST(Windows, CountWhatTheirTriggerLeavesInNoResult) {
  for (const RunOptions& options : everyWay()) {
    Job job;
    const auto windows = job.from({1, 2, 3, 4, 5, 11})
                             .eventTime(atSecond)
                             .keyBy([](int) { return 0; })
                             .window(tumbling(10s));
    const std::string& bare =
        textOf(windows.trigger(CountTrigger(3)).aggregate(count()).named("bare"));
    windows.trigger(flushOnCleanup(CountTrigger(3))).aggregate(count());
    windows.lateness(5s).aggregate(count());
    const Report report = job.run(options);
    EXPECT_EQ(bare, "[0,10)=3 F");
    EXPECT_EQ(report["bare"].counters.at("unflushed"), 3);
    EXPECT_EQ(report.total("unflushed"), 3);
  }
}

TEST(Windows, OnTheirOwnKeepNoSumThatHasWrapped) {
  auto window = eventTimeWindow<std::int64_t>(tumbling(10s)).aggregate(sum());
  std::vector<std::int64_t> sums;
  window.onResult([&](const auto& result) { sums.push_back(result.value); });
  window.insert(INT64_MAX - 1, atSecond(1));
  EXPECT_THROW(window.insert(5, atSecond(2)), DataError);
  window.insert(1, atSecond(3));
  window.advanceWatermark(maxTime);
  EXPECT_THAT(sums, testing::ElementsAre(INT64_MAX));
}

}  // namespace
}  // namespace weir::test
