#include <gmock/gmock.h>

#include <atomic>
#include <latch>
#include <set>
#include <stdexcept>
#include <thread>

#include "support/errors.h"
#include "support/script.h"
#include "weir/core/clock.h"

namespace weir::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

std::string failureOf(Graph& graph) {
  return messageOf<OperatorError>([&] { graph.run(); });
}

TEST(LifeCycle, HooksComeOnceAndInOrder) {
  Graph graph;
  const auto sink = addRecorder(graph, addSource(graph, "1").out());
  sink->ready = [&] { sink->note("ready"); };
  sink->shutdown = [&] { sink->note("shutdown"); };
  sink->closed = [&] { sink->note("close"); };
  EXPECT_FALSE(graph.run().stopped);
  EXPECT_EQ(sink->seen, "ready 1 F shutdown close");
  EXPECT_THAT(messageOf<UsageError>([&] { graph.run(); }), HasSubstr("runs once"));
}

TEST(LifeCycle, SubmitThrowsUntilPortsAreConnected) {
  Source source;
  EXPECT_THAT(messageOf<UsageError>([&] { source.submit(1); }), HasSubstr("not connected"));
}

TEST(LifeCycle, SubmitThrowsInClose) {
  Graph graph;
  const auto source = graph.add<Source>("source");
  source->closed = [&] { source->submit(1); };
  EXPECT_THAT(failureOf(graph), HasSubstr("close cannot submit"));
}

TEST(LifeCycle, ThreadsAreNumberedOverAllCalls) {
  Graph graph;
  const auto source = graph.add<Source>("source");
  std::atomic<int> seen = 0;
  source->ready = [&] {
    EXPECT_EQ(source->createThreads(2), 0U);
    EXPECT_EQ(source->createThreads(1), 2U);
  };
  source->thread = [&](std::size_t index) {
    seen += 1 << index;
    if (index == 0) source->createThreads(1);
  };
  graph.run();
  EXPECT_EQ(seen, 0b1111);
}

TEST(LifeCycle, PrepareToShutdownWakesABlockedHandler) {
  Graph graph;
  const auto relay = addRelay(graph, addSource(graph, "").out());
  std::latch blocked(1), released(1);
  relay->punctuation = [&](auto, auto) {
    blocked.count_down();
    released.wait();
  };
  relay->shutdown = [&] { released.count_down(); };
  graph.start();
  blocked.wait();
  graph.stop();
  EXPECT_TRUE(graph.wait().stopped);
}

TEST(LifeCycle, AnOperatorCanEndAnEndlessJob) {
  Graph graph;
  const auto source = graph.add<Source>("source");
  source->ready = [&] { source->createThreads(1); };
  source->thread = [&](auto) {
    for (;;) source->submit(1);
  };
  const auto relay = addRelay(graph, source.out());
  relay->tuple = [&](auto, auto) { relay->requestShutdown(); };
  EXPECT_TRUE(graph.run().stopped);
}

TEST(Ports, BadIndexesAndLooseInputsAreNamed) {
  Graph graph;
  const auto source = graph.add<Source>("source");
  const auto relay = graph.add<Relay>("relay");
  EXPECT_EQ(messageOf<UsageError>([&] { graph.check(); }),
            "input 0 of \"relay\" has no stream: connect one");
  EXPECT_EQ(messageOf<UsageError>([&] { graph.connect(source.out(1), relay.in()); }),
            "\"source\" has no output 1");
  graph.connect(source.out(), relay.in());
  source->ready = [&] { source->submit(1, 4); };
  EXPECT_EQ(failureOf(graph), "operator \"source\": there is no output port 4: the operator has 1");
}

class Mixed : public Operator<Inputs<int, std::string, int>, Outputs<std::string, int>> {
  void process(const int& value, std::size_t port) override {
    submit<1>(value + 100 * static_cast<int>(port));
    submit(std::to_string(value));
  }
  void process(const std::string& text, std::size_t) override { submit<1>(-std::stoi(text)); }
};

TEST(Ports, HaveTypesOfTheirOwnAndMayHavePrivateHandlers) {
  Graph graph;
  const auto mixed = graph.add<Mixed>("mixed");
  graph.connect(addSource(graph, "").out(), mixed.in<0>());
  graph.connect(mixed.out<0>(), mixed.in<1>());
  graph.connect(addSource(graph, "7").out(), mixed.in<2>());
  const auto sink = addRecorder(graph, mixed.out<1>());
  const Report report = graph.run();
  EXPECT_EQ(sink->seen, "207 -7");
  EXPECT_THAT(report["mixed"].in, ElementsAre(0, 1, 1));
  EXPECT_THAT(report["mixed"].out, ElementsAre(1, 2));
}

class Doubler : public Operator<Inputs<int&>, Outputs<int>> {
 public:
  void process(int& value, std::size_t) override { submit(value *= 2); }
};

TEST(Ports, AMutatingConsumerDisturbsNoOther) {
  Graph graph;
  const auto source = addSource(graph, "1 2");
  std::vector<OperatorRef<Recorder>> sinks;
  for (int i = 0; i < 2; ++i) {
    sinks.push_back(addRecorder(graph, source.out()));
    const auto doubler = graph.add<Doubler>("doubler");
    graph.connect(source.out(), doubler.in());
    sinks.push_back(addRecorder(graph, doubler.out()));
  }
  graph.run();
  for (int i = 0; i < 4; ++i) EXPECT_EQ(sinks[i]->seen, i % 2 == 0 ? "1 2 F" : "2 4 F");
}

class BatchSizes : public Operator<Inputs<Batch<int>>, Outputs<>> {
 public:
  std::vector<std::size_t> sizes;
  void process(const Batch<int>& batch, std::size_t) override { sizes.push_back(batch.size()); }
};

OperatorRef<Source> addTimedSource(Graph& graph, const std::vector<int>& seconds) {
  const auto source =
      graph.add<Source>("timed", OperatorModel{.outputs = {{.time = OutputTime::Assigned}}});
  source->ready = [source, seconds] {
    for (const int second : seconds) {
      source->submitAt(Timestamp(second * 1s), second);
      source->submitWatermark(Timestamp(second * 1s));
    }
  };
  return source;
}

TEST(Batches, AreNotShrunkByAWatermarkAfterEveryTuple) {
  Graph graph;
  const auto sizes = graph.add<BatchSizes>("sizes");
  graph.connect(addRelay(graph, addTimedSource(graph, {1, 2, 3, 4, 5, 6, 7}).out()).out(),
                sizes.in());
  graph.run({.batchSize = 3});
  EXPECT_THAT(sizes->sizes, ElementsAre(3, 3, 1));
}

TEST(Batches, AStepwiseOperatorKeepsItsBranchesInOrderAndLeavesTheRestInBatches) {
  for (const bool stepwise : {false, true}) {
    Graph graph;
    const auto source = addSource(graph, "1 2 3");
    const auto sizes = graph.add<BatchSizes>("sizes");
    graph.connect(source.out(), sizes.in());
    const auto fork = addRelay(graph, source.out());
    const auto branch = addRelay(graph, fork.out());
    branch->tuple = [&](int value, auto) { branch->submit(-value); };
    const auto sink = addRecorder(graph, fork.out());
    graph.connect(branch.out(), sink.in());
    if (stepwise) graph.stepwise(fork);
    graph.run();
    EXPECT_EQ(sink->seen, stepwise ? "-1 1 -2 2 -3 3 F" : "-1 -2 -3 1 2 3 F");
    EXPECT_THAT(sizes->sizes, ElementsAre(3));
  }
}

class BatchRelay : public Operator<Inputs<Batch<int>>, Outputs<int>> {
 public:
  bool selects = true;
  void process(const Batch<int>& batch, std::size_t) override {
    for (std::size_t i = 0; i < batch.size(); ++i) submit(selects ? select(batch, i) : batch[i]);
  }
};

void noteWatermarks(const OperatorRef<Recorder>& sink) {
  sink->watermarkRose = [sink](Timestamp time) {
    sink->note(time == maxTime ? "wMAX" : "w" + std::to_string(time.time_since_epoch() / 1s));
  };
}

TEST(Watermarks, KeepTheirPlaceAmongTuplesThroughOperatorsAndQueues) {
  for (const std::size_t batchSize : {1U, 2U, 0U}) {
    Graph graph;
    const auto relay = addRelay(graph, addTimedSource(graph, {5, 3, 8}).out());
    relay->tuple = [&](int, auto) {
      relay->submit(static_cast<int>(relay->eventTime().time_since_epoch() / 1s));
    };
    relay->punctuation = [&](auto, auto) { relay->submit(0); };
    const auto sink = addRecorder(graph, relay.out(), {.threaded = true});
    noteWatermarks(sink);
    graph.run({.batchSize = batchSize});
    EXPECT_EQ(sink->seen, "5 w5 3 8 w8 0 wMAX F");
  }
}

TEST(Watermarks, PassAHandlerOfBatchesThatSelectsItsTuples) {
  for (const bool selects : {true, false}) {
    Graph graph;
    const auto relay = graph.add<BatchRelay>("relay");
    relay->selects = selects;
    graph.connect(addTimedSource(graph, {5, 3, 8}).out(), relay.in());
    const auto sink = addRecorder(graph, relay.out());
    noteWatermarks(sink);
    if (selects) {
      graph.run();
      EXPECT_EQ(sink->seen, "5 w5 3 8 w8 wMAX F");
    } else {
      EXPECT_THAT(failureOf(graph), HasSubstr("select(batch, i)"));
    }
  }
}

TEST(Watermarks, AtFanInAreTheLeastOfTheStreamsThatHaveNotEnded) {
  Graph graph;
  const auto slow = addTimedSource(graph, {}), fast = addTimedSource(graph, {9});
  slow->ready = [&] { slow->setTimer(minTime); };
  slow->timer = [&] { slow->submitWatermark(Timestamp(4s)); };
  const auto sink = addRecorder(graph, slow.out());
  graph.connect(fast.out(), sink.in());
  fast->ready = [&, submitAll = fast->ready] {
    submitAll();
    fast->setTimer(minTime);
  };
  fast->timer = [&] {
    if (sink->watermark() < Timestamp(9s)) fast->setTimer(minTime);
  };
  noteWatermarks(sink);
  graph.run();
  EXPECT_EQ(sink->seen, "9 w4 w9 wMAX F");
}

TEST(Watermarks, DoNotPassAnOperatorWhoseThreadsTheyCouldOvertake) {
  Graph graph;
  const auto async =
      addRelay(graph, addTimedSource(graph, {}).out(), {.submitters = Submitters::OwnThreads});
  addRecorder(graph, addRelay(graph, async.out()).out(), {.needsEventTime = true});
  EXPECT_EQ(messageOf<UsageError>([&] { graph.check(); }),
            "input 0 of \"recorder\" needs event time, but the stream from \"relay\" has none: add "
            "eventTime between them");
}

TEST(Timers, FireOnTheOperatorsThreadFromTheInjectedClock) {
  ManualClock clock;
  Graph graph;
  const auto source = graph.add<Source>("source");
  std::latch armed(1);
  std::set<std::thread::id> threads;
  source->ready = [&] {
    threads.insert(std::this_thread::get_id());
    source->setTimer(source->now() + 1h);
    armed.count_down();
  };
  source->timer = [&] {
    threads.insert(std::this_thread::get_id());
    source->submit(static_cast<int>(source->now().time_since_epoch() / 1min));
  };
  const auto sink = addRecorder(graph, source.out());
  graph.start({.clock = &clock});
  armed.wait();
  clock.advance(59min);
  clock.advance(2min);
  graph.wait();
  EXPECT_EQ(sink->seen, "61 F");
  EXPECT_EQ(threads.size(), 1U);
}

TEST(Timers, StopWhenTheOperatorsPortsHaveClosed) {
  ManualClock clock;
  Graph graph;
  const auto sink = addRecorder(graph, addSource(graph, "").out());
  sink->ready = [&] { sink->setTimer(sink->now() + 1s); };
  sink->punctuation = [&](auto, auto) { clock.advance(1h); };
  sink->timer = [&] { sink->note("timer"); };
  graph.run({.clock = &clock});
  EXPECT_EQ(sink->seen, "F");
}

TEST(Threads, AFullQueueHoldsItsProducerBack) {
  Graph graph;
  const auto source = graph.add<Source>("source");
  std::atomic<int> submitted = 0;
  source->ready = [&] { source->createThreads(1); };
  source->thread = [&](auto) {
    for (; submitted < 200'000; ++submitted) source->submit(submitted.load());
  };
  int next = 0, lead = 0;
  const auto relay = addRelay(graph, source.out());
  relay->tuple = [&](int value, auto) {
    if (value == next) ++next;
    lead = std::max(lead, submitted - value);
    if (value % 4 == 0) std::this_thread::yield();
  };
  graph.run();
  EXPECT_EQ(next, 200'000);
  EXPECT_LT(lead, 20'000);
}

TEST(Threads, AnUndeclaredThreadMayNotSubmit) {
  Graph graph;
  const auto source = graph.add<Source>("source");
  std::string message;
  source->ready = [&] {
    std::thread([&] { message = messageOf<UsageError>([&] { source->submit(1); }); }).join();
  };
  graph.run();
  EXPECT_THAT(message, HasSubstr("Submitters::AnyThread"));
}

/// Warns of "0", "1" and so on.
class Complainer final : public Source {
 public:
  explicit Complainer(int count) {
    ready = [this, count] {
      for (int i = 0; i < count; ++i) warn(std::to_string(i));
    };
  }
};

TEST(Warning, ItsListenerMayAskForTheStatus) {
  Graph graph;
  graph.add<Complainer>("source", 1);
  std::vector<std::string> shown;
  graph.run({.onWarning = [&](const std::string&) { shown = graph.status().warnings; }});
  EXPECT_THAT(shown, testing::ElementsAre("source: 0"));
}

TEST(Warning, AllAreHeardButTheReportKeepsTheFirstAndTheLatest) {
  Graph graph;
  graph.add<Complainer>("source", 1200);
  int heard = 0;
  const Report report = graph.run({.onWarning = [&](const std::string&) { ++heard; }});
  EXPECT_EQ(heard, 1200);
  ASSERT_EQ(report.warnings.size(), 1001U);
  EXPECT_EQ(report.warnings[499], "source: 499");
  EXPECT_EQ(report.warnings[500], "warnings left out of the report: 200");
  EXPECT_EQ(report.warnings[501], "source: 700");
}

TEST(Failures, NameTheOperatorThatThrewAndKeepTheCause) {
  Graph graph;
  const auto upstream = addRelay(graph, addSource(graph, "1 2").out());
  upstream->tuple = [&](int value, auto) {
    try {
      upstream->submit(value);
    } catch (...) {
      upstream->counter("swallowed").add();
    }
  };
  const auto culprit = addRelay(graph, upstream.out());
  culprit->tuple = [](auto, auto) { throw std::domain_error("no"); };
  const auto sink = addRecorder(graph, culprit.out());
  sink->closed = [&] { sink->note("close"); };
  try {
    graph.run({.batchSize = 1});
    FAIL() << "the failure was lost";
  } catch (const OperatorError& error) {
    EXPECT_STREQ(error.what(), "operator \"relay-2\": no");
    EXPECT_THROW(std::rethrow_exception(error.cause()), std::domain_error);
  }
  EXPECT_EQ(sink->seen, "close");
}

TEST(Failures, InAnyHookOrThreadStopEveryOtherThread) {
  using Hook = std::function<void()> Source::*;
  for (const Hook hook : {&Source::ready, &Source::timer, Hook()}) {
    Graph graph;
    const auto endless = graph.add<Source>("endless"), failing = graph.add<Source>("failing");
    endless->ready = [&] { endless->createThreads(2); };
    endless->thread = [&](std::size_t index) {
      if (index == 0) return endless->blockUntilShutdownRequest();
      for (;;) endless->submit(1);
    };
    addRelay(graph, endless.out(), {.inputs = {{.threaded = true}}});
    failing->ready = [&] {
      failing->setTimer(minTime);
      if (hook == nullptr) failing->createThreads(1);
    };
    failing->thread = [](auto) { throw std::runtime_error("no"); };
    if (hook != nullptr) (*failing).*hook = [] { throw std::runtime_error("no"); };
    EXPECT_EQ(failureOf(graph), "operator \"failing\": no");
  }
}

TEST(Failures, AtTheVeryEndAreReportedToo) {
  Graph graph;
  graph.add<Source>("source")->closed = [] { throw 1; };
  EXPECT_THAT(failureOf(graph), HasSubstr("\"source\": an exception that is no std::exception"));
}

TEST(Failures, OfASourcesThreadComeAfterItsTuples) {
  Graph graph;
  const auto source = graph.add<Source>("source");
  source->ready = [&] { source->createThreads(1); };
  source->thread = [&](auto) {
    source->submit(1);
    throw std::runtime_error("no");
  };
  const auto sink = addRecorder(graph, source.out());
  EXPECT_THROW(graph.run(), OperatorError);
  EXPECT_EQ(sink->seen, "1");
}

}  // namespace
}  // namespace weir::test
