// The order in which an operator takes streams that meet.

#include <gmock/gmock.h>

#include <future>
#include <numeric>
#include <random>

#include "support/rows.h"
#include "support/temp_dir.h"
#include "weir/operators/pacing.h"
#include "weir/testing/script.h"

namespace weir::test {
namespace {

using namespace std::chrono_literals;
using Numbers = std::vector<int>;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::vector<RunOptions> ways{
    {}, {.threads = 2}, {.batchSize = 1}, {.threads = 3, .batchSize = 7}};

Numbers countingUp(int from, int count, int step = 1) {
  Numbers numbers(count);
  std::ranges::generate(numbers, [&] { return std::exchange(from, from + step); });
  return numbers;
}

/// Passes on what it takes, and needs its order.
class InOrder final : public Operator<Inputs<int, int>, Outputs<int>> {
 public:
  explicit InOrder(OperatorModel model = {.inputOrder = InputOrder::Always})
      : Operator(std::move(model)) {}
  void process(const int& tuple, std::size_t /*port*/) override { submit(tuple); }
  void process(Punctuation marker, std::size_t /*port*/) override {
    forwardWindowPunctuation(marker);
  }
};

Stream<int> inOrder(const Stream<int>& first, const Stream<int>& second,
                    const OperatorModel& model = {.inputOrder = InputOrder::Always}) {
  const auto op = first.graph().add<InOrder>("meeting", model);
  first.to(op.in());
  second.to(op.in<1>());
  return {first.graph(), op.out()};
}

const auto meet = [](const Stream<int>& first, const Stream<int>& second) {
  return inOrder(first, second);
};

TEST(Order, IsByTimeThenByPortAndWaitsForAQuietStream) {
  Script<int, int> script;
  script.tupleAt<1>(atSecond(2), 21).watermark<1>(atSecond(2) - tick);
  script.tupleAt<1>(atSecond(5), 51).watermark<1>(atSecond(5) - tick);
  script.tupleAt(atSecond(2), 20).watermark(atSecond(2) - tick).watermark(atSecond(3)).end();
  const auto out = script.verify(meet);
  EXPECT_THAT(out.tuples(), ElementsAre(20, 21, 51));
  EXPECT_THAT(out.tuples(5), ElementsAre(20));
  EXPECT_THAT(out.tuples(6), ElementsAre(21));
}

TEST(Order, KeepsAWindowMarkerBehindItsTuples) {
  Script<int, int> script;
  script.tupleAt<1>(atSecond(2), 2).watermark<1>(atSecond(2)).windowMarker<1>().end<1>();
  script.tupleAt(atSecond(1), 1)
      .watermark(atSecond(1))
      .tupleAt(atSecond(3), 3)
      .watermark(atSecond(3))
      .end();
  std::string text;
  for (const auto& entry : script.verify(meet).entries)
    text += entry.tuple                                      ? std::to_string(*entry.tuple)
            : entry.punctuation == Punctuation::WindowMarker ? "W"
                                                             : "F";
  EXPECT_EQ(text, "12W3F");
}

TEST(Order, MakesATupleLateByItsOwnStreamAlone) {
  std::mt19937 random(1);
  std::array<Numbers, 3> streams;
  constexpr std::array lags{0, 3, 7};
  std::int64_t late = 0;
  for (std::size_t i = 0; i < streams.size(); ++i) {
    for (int now = 0, greatest = 0; now < 2000; now += static_cast<int>(random() % (2 + 4 * i))) {
      streams[i].push_back(now + static_cast<int>(random() % 10));
      late += streams[i].back() < greatest - lags[i];
      greatest = std::max(greatest, streams[i].back());
    }
  }
  Numbers first;
  for (const RunOptions& options : ways) {
    Job job;
    const auto timed = [&](std::size_t i) {
      return job.from(streams[i]).eventTime(atSecond, {.lag = lags[i] * 1s});
    };
    // They meet ahead of the window, in a step that needs no order itself.
    const auto all = timed(0).merge(timed(1)).map(std::identity()).merge(timed(2));
    Numbers order;
    all.into(order);
    all.window(tumbling(1s)).aggregate(count());
    EXPECT_EQ(job.run(options).late(), late);
    if (first.empty()) first = order;
    EXPECT_EQ(order, first);
  }
}

TEST(Order, OfFiniteStreamsWithoutTimeIsOneAfterAnother) {
  for (const RunOptions& options : ways) {
    Job job;
    Numbers order;
    job.from(countingUp(0, 9000)).merge(job.from(countingUp(9000, 20'000))).into(order);
    job.run(options);
    EXPECT_EQ(order, countingUp(0, 29'000));
  }
}

TEST(Order, AlternatesAheadOfEventTime) {
  Job job;
  Numbers order;
  job.from(countingUp(0, 3000, 2))
      .merge(job.from(countingUp(1, 3000, 2)))
      .eventTime(atSecond)
      .into(order);
  job.run();
  EXPECT_EQ(order, countingUp(0, 6000));
}

TEST(Order, LoadsATableFirstAndPausesTheStreamMeanwhile) {
  Job job;
  int read = 0, readWhenLoaded = 0;
  const auto stream =
      job.from(countingUp(50'000, 100'000)).map([&](int tuple) mutable { return ++read, tuple; });
  Numbers order;
  inOrder(stream.eventTime(atSecond), job.from(countingUp(0, 50'000))).forEach([&](int tuple) {
    if (tuple == 49'999) readWhenLoaded = read;
    order.push_back(tuple);
  });
  job.run();
  EXPECT_EQ(order, countingUp(0, 150'000));
  EXPECT_LT(readWhenLoaded, 12'000);
}

TEST(Order, TwoOperatorsThatEachWantTheOthersStreamFirstBothEnd) {
  Job job;
  const auto low = job.from(countingUp(0, 30'000)), high = job.from(countingUp(30'000, 30'000));
  Numbers up, down;
  low.merge(high).into(up);
  high.merge(low).into(down);
  job.run();
  EXPECT_EQ(up, countingUp(0, 60'000));
  std::rotate(down.begin(), down.begin() + 30'000, down.end());
  EXPECT_EQ(down, up);
}

TEST(Order, OfAJoinReadsTheSideThatKeepsTuplesFirst) {
  for (const RunOptions& options : ways) {
    Job job;
    const auto join = job.add<Join<int, int, int>>(
        "join", JoinSide<int>{sliding(Count(0)), Selectors<int>(std::identity())},
        JoinSide<int>{sliding(Count(5000)), Selectors<int>(std::identity())},
        [](int& out, int left, int /*right*/) { out = left; });
    job.from(countingUp(4999, 5000, -1)).to(join.in());
    job.from(countingUp(0, 5000)).to(join.in<1>());
    EXPECT_EQ(job.run(options)["join"].out[0], 5000);
  }
}

/// Gives each of `keys` that finds itself in the table.
Stream<int> lookUp(const Stream<int>& keys, const std::vector<Stream<int>>& table) {
  const auto join = keys.graph().add<Join<int, int, int>>(
      "join", JoinSide<int>{sliding(Count(0)), Selectors<int>(std::identity())},
      JoinSide<int>{sliding(Count(50'000)), Selectors<int>(std::identity())},
      [](int& out, int left, int /*right*/) { out = left; });
  keys.to(join.in());
  for (const Stream<int>& part : table) part.to(join.in<1>());
  return {keys.graph(), join.out()};
}

bool isEven(int number) { return number % 2 == 0; }

Stream<int> onItsOwnThread(const Stream<int>& stream) {
  const auto op =
      stream.graph().add<InOrder>("queued", OperatorModel{.inputs = {{.threaded = true}}});
  stream.to(op.in());
  stream.filter([](int) { return false; }).to(op.in<1>());
  return {stream.graph(), op.out()};
}

TEST(Order, OfAJoinLoadsTheTableWhateverItHasPassed) {
  using Parts = std::vector<Stream<int>>;
  const std::vector<std::function<Parts(const Stream<int>&)>> routes{
      [](const Stream<int>& all) {
        return Parts{all.filter(isEven), all.filter(std::not_fn(isEven))};
      },
      [](const Stream<int>& all) {
        return Parts{onItsOwnThread(all.filter(isEven)),
                     onItsOwnThread(all.filter(std::not_fn(isEven)))};
      },
      [](const Stream<int>& all) { return Parts{all.through<Delay<int>>("delay", 1ms)}; },
      [](const Stream<int>& all) { return Parts{all.eventTime(atSecond)}; }};
  for (const auto& route : routes) {
    for (const RunOptions& options : ways) {
      Job job;
      lookUp(job.from(countingUp(9999, 10'000, -1)), route(job.from(countingUp(0, 10'000))));
      const Report report = job.run(options);
      EXPECT_EQ(report["join"].out[0], 10'000) << &route - routes.data();
      EXPECT_THAT(report.warnings, IsEmpty());
    }
  }
}

TEST(Order, OfAJoinGoesByTimeWhateverTheLags) {
  for (const RunOptions& options : ways) {
    Job job;
    // Each number is in the table from just before its first lookup, and so not for the second.
    const auto table =
        job.from(countingUp(0, 3000)).eventTime([](int n) { return atSecond(10 * n); });
    const auto after = [](int n) { return atSecond(10 * n + 1); };
    const auto before = [](int n) { return atSecond(10 * n - 1); };
    Numbers found, early;
    lookUp(job.from(countingUp(0, 3000)).eventTime(after, {.lag = 100s}), {table}).into(found);
    lookUp(job.from(countingUp(0, 3000)).eventTime(before),
           {job.from(countingUp(0, 3000))
                .eventTime([](int n) { return atSecond(10 * n); }, {.lag = 100s})})
        .into(early);
    job.run(options);
    EXPECT_EQ(found, countingUp(0, 3000));
    EXPECT_THAT(early, IsEmpty());
  }
}

TEST(Order, OfASequenceHoldsForBranchesAndForStreamsThatShareATable) {
  for (const RunOptions& options : ways) {
    Job job;
    const auto all = job.from(countingUp(0, 20'000));
    Numbers halves, looked;
    all.filter(isEven).followedBy(all.filter(std::not_fn(isEven))).into(halves);
    const auto table = job.from(countingUp(0, 20'000));
    lookUp(job.from(countingUp(0, 10'000)), {table})
        .merge(lookUp(job.from(countingUp(10'000, 10'000)), {table}))
        .into(looked);
    job.run(options);
    Numbers expected = countingUp(0, 20'000);
    EXPECT_EQ(looked, expected);
    std::ranges::stable_partition(expected, isEven);
    EXPECT_EQ(halves, expected);
  }
}

TEST(Order, OfBranchesIsThatOfTheirStreamWhereStateCanSeeIt) {
  for (const std::size_t threads : {1, 2}) {
    Job job;
    const auto all = job.from(countingUp(0, 9000));
    Numbers lasts;
    all.filter(isEven)
        .merge(all.filter(std::not_fn(isEven)))
        .window(tumbling(Count(3)))
        .aggregate(last(std::identity()))
        .forEach([&](const auto& result) { lasts.push_back(result.value); });
    job.run({.threads = threads});
    EXPECT_EQ(lasts, countingUp(2, 3000, 3));
  }
}

TEST(Order, ALiveTableIsLoadedThroughAnOperatorThatHoldsIt) {
  const TempDir dir;
  dir.write("table", "1\n2\n3\n");
  Job job;
  const auto table = job.read<int>(followFile(dir.path("table"), asCsv({.header = false})));
  Numbers order;
  inOrder(job.from({4, 5}).eventTime(atSecond), table.through<Delay<int>>("delay", 20ms))
      .forEach([&](int tuple) {
        order.push_back(tuple);
        if (order.size() == 5) job.stop();
      });
  job.run();
  EXPECT_EQ(order, countingUp(1, 5));
}

TEST(Order, AQuietLiveStreamHoldsUpOnlyWhatNeedsItAndIsNamed) {
  Job job;
  const auto quiet = job.inlet<int>();
  const auto timed = quiet.eventTime(atSecond).named("quiet");
  // More than may wait before a source is paused.
  const auto busy = job.from(countingUp(1, 30'000)).eventTime(atSecond);
  Numbers ordered;
  inOrder(busy, timed).into(ordered);
  std::promise<void> passed;
  busy.merge(timed).forEach([&](int tuple) {
    if (tuple == 30'000) passed.set_value();
  });
  job.start();
  passed.get_future().wait();
  const JobStatus status = job.status();
  const auto meeting = std::ranges::find(status.operators, "meeting", &OperatorStatus::name);
  EXPECT_EQ(meeting->waiting, 30'000U);
  EXPECT_EQ(status.operators.at(meeting->waitsFor.value_or(0)).name, "quiet");
  quiet.close();
  job.wait();
  EXPECT_EQ(ordered, countingUp(1, 30'000));
}

TEST(Order, ALiveTableIsReadToItsPresentEndAndThenHoldsNothingBack) {
  const TempDir dir;
  std::string text;
  for (const int number : countingUp(0, 20'000)) text += std::to_string(number) + "\n";
  dir.write("table", text);
  Job job;
  const auto table =
      job.read<std::string>(followFile(dir.path("table"), asSpl({{SplFormat::Line}})))
          .map([](const std::string& line) { return std::stoi(line); });
  Numbers order;
  inOrder(job.from({20'000, 20'001}).eventTime(atSecond), table).forEach([&](int tuple) {
    order.push_back(tuple);
    if (tuple == 20'001) job.stop();
  });
  job.run();
  EXPECT_EQ(order, countingUp(0, 20'002));
}

TEST(Order, WhatWaitsIsSavedWhenAJobStopsCaughtUp) {
  const TempDir dir;
  Numbers order;
  const auto run = [&](const Numbers& slow, bool untilCaughtUp) {
    Job job;
    inOrder(job.from(slow).eventTime(atSecond),
            job.from(countingUp(1, 20'000, 2)).eventTime(atSecond))
        .into(order);
    job.run({.stateDirectory = dir.path("state"), .untilCaughtUp = untilCaughtUp});
  };
  run({0, 2}, true);
  EXPECT_THAT(order, ElementsAre(0, 1, 2));
  run(countingUp(0, 20'000, 2), false);
  EXPECT_EQ(order, countingUp(0, 40'000));
}

TEST(Order, TuplesThatCannotBeSavedGoOnAtACut) {
  struct Opaque {
    int second = 0;
  };
  const TempDir dir;
  Job job;
  const auto timed = [&](const Numbers& seconds) {
    return job.from(Numbers(seconds)).eventTime(atSecond).map([](int second) {
      return Opaque{second};
    });
  };
  const std::string& counts =
      textOf(timed({1}).merge(timed({11, 21})).window(tumbling(10s)).aggregate(count()));
  const Report report = job.run({.stateDirectory = dir.path("state"), .untilCaughtUp = true});
  EXPECT_THAT(report.warnings, Contains(HasSubstr("go on out of turn")));
  EXPECT_THAT(counts, IsEmpty());
}

}  // namespace
}  // namespace weir::test
