#include <gmock/gmock.h>

#include <future>
#include <latch>
#include <list>
#include <stdexcept>
#include <thread>

#include "support/errors.h"
#include "support/rows.h"
#include "support/script.h"

namespace weir::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Steps, MapFilterAndFlatMap) {
  for (const RunOptions& way : everyWay()) {
    Job job;
    std::vector<std::string> out;
    job.from({1, 2, 3, 4})
        .filter([](int n) { return n != 2; })
        .flatMap([](int n) { return std::vector<int>(n % 4, n); })
        .flatMap([](int n) { return n > 0 ? std::optional(std::to_string(n)) : std::nullopt; })
        .filter([](const std::string& text) { return !text.empty(); })
        .map([](const std::string& text) { return text + "!"; })
        .into(out);
    const Report report = job.run(way);
    EXPECT_THAT(out, ElementsAre("1!", "3!", "3!", "3!"));
    EXPECT_THAT(report["filter"].in, ElementsAre(4));
    EXPECT_THAT(report["filter"].out, ElementsAre(3));
  }
}

TEST(Steps, AMutableLambdaSeesEveryTupleInOrderOnManyThreads) {
  Job job;
  std::uint64_t inOrder = 0;
  job.generate(100'000, [](std::uint64_t i) { return i; })
      .map([next = std::uint64_t{0}](std::uint64_t i) mutable { return i == next++; })
      .forEach([&](bool right) { inOrder += right; });
  job.run({.threads = 3});
  EXPECT_EQ(inOrder, 100'000U);
}

TEST(Steps, AFunctionWrapperIsNotTakenForPure) {
  const std::function<int(int)> counting = [n = 0](int) mutable { return ++n; };
  EXPECT_FALSE((Map<int, std::function<int(int)>>(counting).pure()));
}

TEST(Sources, ARangeIsReadWhenTheJobRuns) {
  Job job;
  std::vector<int> in, out;
  job.from(in).into(out);
  std::vector<std::string> words;
  job.from({"a", "b"}).into(words);
  in = {1, 2};
  job.run();
  EXPECT_EQ(out, in);
  EXPECT_THAT(words, ElementsAre("a", "b"));
}

TEST(Sources, OneThatWaitsHearsOfAFailureAndItsHelpersAreNotUnwound) {
  Job job;
  job.source<int>([](const Emit<int>& emit, const std::stop_token& stop) {
       emit(1);
       std::latch stopped(1);
       const std::stop_callback wake(stop, [&] { stopped.count_down(); });
       stopped.wait();
       std::thread([&] { emit(2); }).join();
     })
      .forEach([](int) { throw std::runtime_error("no"); });
  EXPECT_THROW(job.run(), OperatorError);
}

TEST(Sources, KeepAbreastInEventTime) {
  Job job;
  const auto seconds = [&](int step) {
    return job.generate(40'000 / step, [step](auto i) { return static_cast<int>(i) * step; })
        .eventTime(atSecond);
  };
  int newest = 0, skew = 0;
  seconds(1).merge(seconds(4)).forEach([&](int second) {
    newest = std::max(newest, second);
    skew = std::max(skew, newest - second);
  });
  job.run();
  EXPECT_LT(skew, 5'000);
}

TEST(Steps, SplitMergeAndPunctuate) {
  Job job;
  const auto marked =
      job.from(std::list{1, 2, 3, 4}).punctuate([](int n) { return n == 2; }).map([](int n) {
        return n;
      });
  const auto [odd, even] = marked.split([](int n) { return n % 2 == 1; });
  const auto odds =
      odd.through<Recorder>("odds", OperatorModel{.inputs = {{InputPunctuation::Expecting}}});
  const auto evens = even.punctuate([](int n) { return n == 2; }, MarkerPosition::Before)
                         .through<Recorder>("evens");
  const auto thirds = marked.split(3, [](int n) { return n % 3; });
  std::vector<int> merged;
  thirds[0].merge(thirds[1]).into(merged);
  job.run();
  EXPECT_EQ(odds->seen, "1 W 3 F");
  EXPECT_EQ(evens->seen, "W 2 4 F");
  EXPECT_THAT(merged, testing::UnorderedElementsAre(1, 3, 4));
}

TEST(Steps, AFailureInAStageNamesItOnAnyThread) {
  for (const std::size_t threads : {1U, 2U}) {
    Job job;
    job.generate(100'000, [](std::uint64_t i) { return i; })
        .map([](std::uint64_t i) { return i == 70'000 ? throw std::range_error("too far") : i; })
        .named("check")
        .forEach([](std::uint64_t) {});
    EXPECT_EQ(messageOf<OperatorError>([&] { job.run({.threads = threads}); }),
              "operator \"check\": too far");
  }
}

TEST(Steps, AGeneratorsFailureComesAfterItsTuples) {
  for (const RunOptions& way : everyWay()) {
    Job job;
    std::vector<std::uint64_t> out;
    job.generate(9, [](std::uint64_t i) { return i == 2 ? throw std::range_error("no") : i; })
        .into(out);
    EXPECT_THROW(job.run(way), OperatorError);
    EXPECT_THAT(out, ElementsAre(0, 1));
  }
}

TEST(Inlet, DeliversEachResultWithoutWaitingForMore) {
  Job job;
  const auto inlet = job.inlet<int>();
  std::promise<std::int64_t> first;
  std::vector<std::int64_t> counts;
  inlet.eventTime(atSecond).window(tumbling(10s)).aggregate(count()).forEach([&](const auto& r) {
    if (counts.empty()) first.set_value(r.value);
    counts.push_back(r.value);
  });
  inlet.push(1);
  job.start();
  inlet.push(2);
  inlet.push(10);
  EXPECT_EQ(first.get_future().get(), 2);
  inlet.close();
  EXPECT_FALSE(job.wait().stopped);
  EXPECT_THAT(counts, ElementsAre(2, 1));
  EXPECT_THROW(inlet.push(3), UsageError);
}

TEST(Inlet, TakesManyThreadsAndKeepsEachOnesOrder) {
  Job job;
  const auto inlet = job.inlet<std::pair<int, int>>();
  std::vector<int> next(3);
  inlet.forEach([&](const auto& tuple) { next[tuple.first] += next[tuple.first] == tuple.second; });
  job.start();
  std::vector<std::thread> pushers(3);
  for (int who = 0; who < 3; ++who) {
    pushers[who] = std::thread([&, who] {
      for (int i = 0; i < 20'000; ++i) inlet.push({who, i});
    });
  }
  for (std::thread& pusher : pushers) pusher.join();
  inlet.close();
  job.wait();
  EXPECT_THAT(next, testing::Each(20'000));
}

TEST(Inlet, CanBeFilledAndClosedBeforeTheRun) {
  Job job;
  const auto inlet = job.inlet<int>();
  const auto sink = inlet.through<Recorder>("sink");
  inlet.push(std::vector{1, 2});
  inlet.close();
  job.run();
  EXPECT_EQ(sink->seen, "1 2 F");
}

TEST(Inlet, TakesPushesFromTheJobsOwnSinks) {
  constexpr int count = 100'000;
  Job job;
  const auto inlet = job.inlet<int>();
  int seen = 0;
  inlet.through<Relay>("queue", OperatorModel{.inputs = {{.threaded = true}}}).forEach([&](int n) {
    for (int i = 0; n == 0 && i < count; ++i) inlet.push(1);
    if (seen++ == count) inlet.close();
  });
  inlet.push(0);
  job.run();
  EXPECT_EQ(seen, count + 1);
}

TEST(Inlet, RefusesTuplesOnceTheJobHasFailed) {
  Job job;
  const auto inlet = job.inlet<int>();
  inlet.forEach([](int) { throw std::runtime_error("no"); });
  job.start();
  while (inlet.push(1)) std::this_thread::yield();
  EXPECT_THAT(messageOf<OperatorError>([&] { job.wait(); }), HasSubstr("\"forEach\": no"));
}

TEST(Job, ThatIsDestroyedWhileRunningStopsWithoutFiringItsWindows) {
  std::vector<WindowResult<NoKey, std::int64_t>> results;
  {
    Job job;
    const auto inlet = job.inlet<int>();
    inlet.eventTime(atSecond).window(tumbling(10s)).aggregate(count()).into(results);
    job.start({.threads = 2});
    inlet.push(1);
  }
  EXPECT_THAT(results, testing::IsEmpty());
}

}  // namespace
}  // namespace weir::test
