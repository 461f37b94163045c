// Cuts and resets within one run.

#include <gmock/gmock.h>

#include <set>

#include "region/operators.h"
#include "support/errors.h"
#include "support/live.h"
#include "weir/core/clock.h"

namespace weir::test {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Protocol : public testing::Test {
 protected:
  Report run(Graph& graph) { return graph.run({.clock = &clock, .runInBackground = atOnce}); }
  std::string failure(Graph& graph) {
    return messageOf<OperatorError>([&] { run(graph); });
  }

  ManualClock clock;
  std::vector<int> published;
  Fault fault;
};

TEST_F(Protocol, ACutDrainsSavesTellsAndRetiresTheOneBefore) {
  Line line(published, 5, 2);
  line.graph.consistent(line.source, driven);
  EXPECT_EQ(run(line.graph).cuts, 3);
  EXPECT_THAT(line.sum->calls, ElementsAre("drain", "checkpoint 3", "durable 1",               //
                                           "drain", "checkpoint 10", "durable 2", "retire 1",  //
                                           "drain", "checkpoint 15", "durable 3", "retire 2"));
  EXPECT_EQ(published, triangles(5));
}

TEST_F(Protocol, APeriodCountsFromTheEndOfTheLastCut) {
  Line line(published, 40);
  line.graph.consistent(line.source, {.period = 10s});
  std::vector<Duration> cuts, ends{0s};
  line.source->submitted = [&](int) { clock.advance(1s); };
  line.sum->called = [&](const std::string& call) {
    if (call == "drain") cuts.push_back(clock.now().time_since_epoch());
    if (call.starts_with("durable")) ends.push_back(clock.now().time_since_epoch());
  };
  run(line.graph);
  ASSERT_GE(cuts.size(), 3U);
  EXPECT_EQ(cuts[0], 10s);
  EXPECT_GE(cuts[1] - ends[1], 10s);
  EXPECT_LE(cuts[1] - ends[1], 11s);
}

TEST_F(Protocol, WhatDrainSubmitsBelongsToTheCut) {
  Line line(published, 2, 1);
  line.graph.consistent(line.source, driven);
  std::vector<std::vector<int>> seen;
  line.sum->called = [&](const std::string& call) {
    if (call == "drain") line.sum->submit(0);
    if (call == "drain") seen.push_back(published);
  };
  run(line.graph);
  EXPECT_THAT(seen.at(1), ElementsAre(1, 0));
}

TEST_F(Protocol, CheckpointCannotSubmit) {
  Line line(published, 2, 1);
  line.graph.consistent(line.source, driven);
  line.sum->called = [&](const std::string& call) {
    if (call.starts_with("checkpoint")) line.sum->submit(0);
  };
  EXPECT_THAT(failure(line.graph), HasSubstr("cannot submit from checkpoint"));
}

TEST_F(Protocol, AFailureResetsInPlaceToTheLastCutAndUsesUpANumber) {
  Line line(published, 3, 2);
  line.graph.consistent(line.source, driven);
  line.sink->tuple = [&](int sum) { fault(sum == 6); };
  std::vector<std::pair<std::int64_t, std::int64_t>> numbers;
  line.sum->called = [&](const std::string& call) {
    const ConsistentRegionContext& region = *line.sum->consistentRegion();
    if (call.starts_with("checkpoint") || call.starts_with("reset")) {
      numbers.emplace_back(region.sequenceId(), region.resetAttempt());
    }
  };
  const Report report = run(line.graph);
  EXPECT_THAT(line.sum->calls, ElementsAre("drain", "checkpoint 3", "reset 3", "durable 1", "drain",
                                           "checkpoint 6", "durable 3", "retire 1"));
  EXPECT_THAT(numbers, ElementsAre(std::pair(1, -1), std::pair(1, 0), std::pair(3, -1)));
  EXPECT_EQ(published, triangles(3));
  EXPECT_EQ(report.resets, 1);
  EXPECT_THAT(report["sum"].in, ElementsAre(3));
  EXPECT_THAT(report.warnings, ElementsAre("sink: its region was reset, because: boom"));
}

TEST_F(Protocol, AFailureBeforeAnyCutResetsToTheInitialState) {
  Line line(published, 3);
  line.graph.consistent(line.source, driven);
  line.sink->tuple = [&](int sum) { fault(sum == 6); };
  run(line.graph);
  EXPECT_THAT(line.sum->calls, ElementsAre("initial", "drain", "checkpoint 6", "durable 2"));
  EXPECT_EQ(published, triangles(3));
}

TEST_F(Protocol, AFailureInAnyHookOfTheStateIsCured) {
  for (const std::string hook : {"drain", "checkpoint 10", "durable 2", "retire 1", "reset 3"}) {
    SCOPED_TRACE(hook);
    published.clear();
    Fault inHook, inSink;
    Line line(published, 6, 2);
    line.graph.consistent(line.source, driven);
    line.sum->called = [&](const std::string& call) { inHook(call == hook); };
    line.sink->tuple = [&](int sum) { inSink(sum == 6 && hook == "reset 3"); };
    EXPECT_EQ(run(line.graph).resets, hook == "reset 3" ? 2 : 1);
    EXPECT_EQ(published, triangles(6));
  }
}

TEST_F(Protocol, AnOperatorMayAskForAReset) {
  Line line(published, 3, 1);
  line.graph.consistent(line.source, driven);
  line.sink->tuple = [&, once = true](int sum) mutable {
    if (sum == 3 && std::exchange(once, false)) line.sink->consistentRegion()->resetRegion();
  };
  EXPECT_EQ(run(line.graph).resets, 1);
  EXPECT_EQ(published, triangles(3));
}

TEST_F(Protocol, AnErrorInTheDataStopsTheJobAtOnce) {
  Line line(published, 9, 1);
  line.graph.consistent(line.source, driven);
  int tries = 0;
  line.sink->tuple = [&](int sum) {
    if (sum == 10 && ++tries > 0) throw DataError("bad row");
  };
  EXPECT_EQ(failure(line.graph), "operator \"sink\": bad row");
  EXPECT_EQ(tries, 1);
}

TEST_F(Protocol, TheJobStopsWhenResetsInARowHaveNotHelped) {
  Line line(published, 9, 2);
  line.graph.consistent(
      line.source, {.trigger = driven.trigger, .maxConsecutiveResetAttempts = 3, .backoff = {}});
  int tries = 0;
  fault.times = 100;
  line.sink->tuple = [&](int sum) { fault(sum == 6 && ++tries > 0); };
  EXPECT_THAT(failure(line.graph),
              AllOf(HasSubstr("\"sink\": boom"), HasSubstr("3 resets in a row have not helped")));
  EXPECT_EQ(tries, 4);
  EXPECT_EQ(published, triangles(2));
}

TEST_F(Protocol, ResetsInARowBackOffForMinutes) {
  Line line(published, 9, 2);
  line.graph.consistent(line.source, {.trigger = driven.trigger});
  fault.times = 100;
  const Timestamp start = clock.now();
  std::vector<Duration> failedAt;
  line.sink->tuple = [&](int sum) {
    if (sum == 6) failedAt.push_back(clock.now() - start);
    fault(sum == 6);
  };
  Heard<std::string> warnings;
  line.graph.start({.clock = &clock, .onWarning = warnings.listener()});
  std::size_t heard = 1;
  for (const auto wait : {2s, 8s, 32s, 128s}) {
    EXPECT_THAT(warnings.await(++heard).back(), HasSubstr("is reset again in " + toString(wait)));
    clock.advance(wait);
  }
  EXPECT_THROW(line.graph.wait(), OperatorError);
  EXPECT_THAT(failedAt, ElementsAre(0s, 0s, 2s, 10s, 42s, 170s));
}

TEST_F(Protocol, ACutClearsTheCountOfResets) {
  Line line(published, 40, 1);
  line.graph.consistent(
      line.source, {.trigger = driven.trigger, .maxConsecutiveResetAttempts = 1, .backoff = {}});
  std::set<int> failed;
  fault.times = 100;
  line.sum->called = [&](const std::string& call) {
    fault(call == "drain" && failed.insert(line.source->count).second);
  };
  EXPECT_EQ(run(line.graph).resets, 40);
  EXPECT_EQ(published, triangles(40));
}

TEST_F(Protocol, ACutThatTakesTooLongResetsTheRegion) {
  Line line(published, 4, 2);
  line.graph.consistent(line.source,
                        {.trigger = driven.trigger, .drainTimeout = 5s, .backoff = {}});
  line.sum->called = [&, once = true](const std::string& call) mutable {
    if (call == "drain" && std::exchange(once, false)) clock.advance(5s);
  };
  EXPECT_THAT(run(line.graph).warnings,
              ElementsAre(HasSubstr("longer than the drainTimeout of 5")));
  EXPECT_EQ(published, triangles(4));
}

TEST_F(Protocol, AResetThatTakesTooLongIsTriedAgain) {
  Line line(published, 4, 2);
  line.graph.consistent(line.source,
                        {.trigger = driven.trigger, .resetTimeout = 5s, .backoff = {}});
  line.sink->tuple = [&](int sum) { fault(sum == 6); };
  std::vector<std::int64_t> attempts;
  line.sum->called = [&](const std::string& call) {
    if (!call.starts_with("reset")) return;
    attempts.push_back(line.sum->consistentRegion()->resetAttempt());
    clock.advance(attempts.size() == 1 ? 5s : 4s);
  };
  EXPECT_THAT(run(line.graph).warnings, Contains(HasSubstr("longer than the resetTimeout")));
  EXPECT_THAT(attempts, ElementsAre(0, 1));
  EXPECT_EQ(published, triangles(4));
}

TEST_F(Protocol, ASourceThatCannotReplaySaysSoAtTheStartAndIsNotReset) {
  Graph graph;
  const auto source = graph.add<Source>("source");
  source->ready = [&] { source->setTimer(clock.now()); };
  source->timer = [&] { source->submit(1); };
  addRelay(graph, source.out())->tuple = [&](int, std::size_t) { fault(); };
  graph.consistent(source);
  std::vector<std::string> warnings;
  const auto hear = [&](const std::string& warning) { warnings.push_back(warning); };
  EXPECT_THAT(messageOf<OperatorError>([&] { graph.run({.clock = &clock, .onWarning = hear}); }),
              HasSubstr("boom (the region is not reset, since \"source\" cannot replay)"));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("source: not exactly once: it saves no position")));
}

TEST_F(Protocol, WhatAllPortsReadySubmittedSurvivesAReset) {
  Line line(published, 30);
  line.graph.consistent(line.source, driven);
  line.source->ready = [&] { line.source->submit(0); };
  line.sink->tuple = [&](int sum) { fault(sum == 210); };
  EXPECT_EQ(run(line.graph).resets, 1);
  EXPECT_EQ(published.size(), 31U);
}

TEST_F(Protocol, TheFinalMarkerLeavesOnlyAfterALastCutAndAResetReopensPorts) {
  Line line(published, 2);
  const auto outside = addRecorder(line.graph, line.sum.out());
  line.graph.consistent(line.source, driven);
  line.graph.autonomous(outside);
  line.sum->punctuation = [&](Punctuation, std::size_t) { line.sum->add(100); };
  line.sum->called = [&](const std::string& call) {
    fault(call.starts_with("checkpoint"));
    if (call.starts_with("durable")) outside->note("durable");
  };
  run(line.graph);
  EXPECT_EQ(outside->seen, "1 3 103 1 3 103 durable F");
  EXPECT_THAT(published, ElementsAre(1, 3, 103));
}

TEST_F(Protocol, AFinishedRegionLetsItsFinalMarkerGoWhileTheJobRunsOn) {
  Line line(published, 2);
  const auto outside = addRecorder(line.graph, line.sum.out());
  line.graph.add<Counting>("endless", -1);
  line.graph.consistent(line.source, driven);
  line.graph.autonomous(outside);
  outside->punctuation = [&](Punctuation, std::size_t) { outside->requestShutdown(); };
  run(line.graph);
  EXPECT_EQ(outside->seen, "1 3 F");
}

TEST_F(Protocol, AFailureLeavesOtherRegionsAlone) {
  Line line(published, 6, 2);
  std::vector<int> otherPublished;
  const auto other = line.graph.add<Counting>("other", 6, 3);
  const auto otherSum = append<Summing>(line.graph, "otherSum", other.out());
  append<Publishing>(line.graph, "otherSink", otherSum.out(), otherPublished);
  line.graph.consistent(line.source, driven);
  line.graph.consistent(other, driven);
  line.sink->tuple = [&](int sum) { fault(sum == 6); };
  EXPECT_EQ(run(line.graph).resets, 1);
  EXPECT_THAT(otherSum->calls,
              testing::Not(Contains(testing::AnyOf("initial", HasSubstr("reset")))));
  EXPECT_EQ(published, triangles(6));
  EXPECT_EQ(otherPublished, triangles(6));
}

TEST_F(Protocol, AnAutonomousPortIsNotReplayedButStaysEnded) {
  Graph graph;
  const auto source = graph.add<Counting>("source", 3);
  const auto sum = append<Summing>(graph, "sum", source.out(), OperatorModel{.inputs = {{}, {}}});
  graph.connect(graph.add<Counting>("side", 1).out(), sum.in(1));
  const auto sink = append<Publishing>(graph, "sink", sum.out(), published);
  graph.consistent(source, driven);
  sum->tuple = [&](int value, std::size_t port) {
    fault(value == 3);
    sum->add(port == 0 ? value : 100);
  };
  bool ended = false;
  sink->punctuation = [&](Punctuation, std::size_t) { ended = true; };
  run(graph);
  EXPECT_EQ(published, triangles(3));
  EXPECT_TRUE(ended);
}

TEST_F(Protocol, AStreamFromOneRegionIntoAnotherIsWarnedOf) {
  Line line(published, 3);
  line.graph.consistent(line.source);
  line.graph.consistent(line.sum);
  EXPECT_THAT(
      run(line.graph).warnings,
      ElementsAre("sum: not exactly once: its input from \"source\", outside its region, is "
                  "not replayed"));
  EXPECT_EQ(published, triangles(3));
}

TEST_F(Protocol, WhatIsOnItsWayRoundALoopEntersTheCheckpoint) {
  for (const bool narrowScope : {false, true}) {
    published.clear();
    Fault once;
    Graph graph;
    OperatorModel model{.inputs = {{}, {.control = true}}, .outputs = {{}, {}}};
    if (narrowScope) model.outputs[0].finalPunctuationPortScope = {0};
    const auto source = graph.add<Counting>("source", 6, 2);
    const auto sum = append<Summing>(graph, "sum", source.out(), model);
    const auto echo = addRelay(graph, sum.out(), {.inputs = {{.threaded = true}}});
    graph.connect(echo.out(), sum.in(1));
    append<Publishing>(graph, "sink", sum.out(1), published);
    graph.consistent(source, driven);
    sum->tuple = [&](int value, std::size_t port) {
      once(port == 0 && value == 5);
      if (port == 0) sum->submit(value);
      if (port == 1) sum->sum += value;
    };
    sum->punctuation = [&](Punctuation, std::size_t port) {
      if (port == 1) sum->submit(sum->sum, 1);
    };
    graph.run();
    EXPECT_THAT(sum->calls, testing::IsSupersetOf({"checkpoint 3", "checkpoint 10"}));
    // The fault may come before the other lane has completed the second cut.
    EXPECT_THAT(sum->calls, Contains(testing::AnyOf("reset 3", "reset 10")));
    EXPECT_EQ(sum->sum, 21);
    EXPECT_EQ(published, narrowScope ? std::vector{21} : std::vector<int>{});
  }
}

TEST_F(Protocol, ANonBlockingCheckpointIsWrittenBesideNewTuples) {
  struct SettingAside : Summing {
    bool prepareForNonBlockingCheckpoint(std::int64_t) override {
      aside = sum;
      return true;
    }
    void checkpoint(Checkpoint& checkpoint) override {
      sumWhenWritten.push_back(sum);
      checkpoint << aside;
    }
    int aside = 0;
    std::vector<int> sumWhenWritten;
  };
  Graph graph;
  const auto source = graph.add<Counting>("source", 9);
  const auto sum = append<SettingAside>(graph, "sum", source.out());
  append<Publishing>(graph, "sink", sum.out(), published)->tuple = [&](int n) { fault(n == 36); };
  graph.consistent(source, driven);
  std::function<void()> write;
  bool holding = true;
  source->submitted = [&](int n) {
    if (n == 2) source->consistentRegion()->makeConsistentNonBlocking();
    if (n == 6 && std::exchange(holding, false)) {
      EXPECT_THAT(published, IsEmpty());
      write();
    }
  };
  graph.run({.runInBackground = [&](const auto& task) { holding ? void(write = task) : task(); }});
  EXPECT_EQ(sum->sumWhenWritten.front(), 15);
  EXPECT_THAT(sum->calls, Contains("reset 3"));
  EXPECT_EQ(published, triangles(9));
}

TEST_F(Protocol, ATimerIsRestoredAndDrainSuspendsNone) {
  Line line(published, 4, 1);
  line.graph.consistent(line.source, driven);
  line.source->submitted = [&](int) { clock.advance(1s); };
  line.sum->tuple = [&](int value, std::size_t) {
    if (value == 1) line.sum->setTimer(clock.now() + 3s);
    if (value == 2) line.sum->setTimer(fault.times > 0 ? maxTime : clock.now() + 1s);
    fault(value == 2);
  };
  line.sum->timer = [&] { line.sum->submit(7); };
  line.sum->called = [&](const std::string& call) {
    if (call.starts_with("reset")) clock.advance(10s);
  };
  run(line.graph);
  // Once by the restored timer, and once by the one that the replay sets.
  EXPECT_THAT(published, ElementsAre(7, 7));
}

TEST_F(Protocol, OnlyAStartMakesItsRegionConsistentAndAHookCannotWait) {
  Line line(published, 1);
  line.graph.consistent(line.source, driven);
  line.sink->tuple = [&](int) {
    EXPECT_THAT(messageOf<UsageError>([&] { line.sink->consistentRegion()->makeConsistent(); }),
                HasSubstr("only the start"));
    EXPECT_THAT(messageOf<UsageError>([&] { line.source->consistentRegion()->makeConsistent(); }),
                HasSubstr("call makeConsistentNonBlocking"));
  };
  run(line.graph);
  EXPECT_THAT(published, ElementsAre(1));
}

TEST_F(Protocol, AMemberMayEndThePeriod) {
  Line line(published, -1);
  line.graph.consistent(line.source, {.period = 1h});
  line.sink->tuple = [&](int sum) {
    if (sum == 6) line.sink->consistentRegion()->cutSoon();
    if (!published.empty()) line.sink->requestShutdown();
  };
  EXPECT_EQ(run(line.graph).cuts, 1);
}

TEST_F(Protocol, SubmittingToAClosedPortAtEachNoticeDoesNotKeepTheJobAlive) {
  Line line(published, 2);
  line.graph.consistent(line.source, driven);
  line.sum->called = [&](const std::string& call) {
    if (call.starts_with("durable")) line.sum->submit(0);
    if (call == "durable 9") line.graph.stop();
  };
  EXPECT_EQ(run(line.graph).cuts, 1);
}

TEST_F(Protocol, AskingForAResetBeforeTheStartStopsTheJob) {
  Line line(published, 2);
  line.graph.consistent(line.source, {.period = 1h});
  line.sink->ready = [&] { line.sink->consistentRegion()->resetRegion(); };
  line.source->submitted = [&](int) { line.graph.stop(); };
  EXPECT_THAT(failure(line.graph), HasSubstr("\"sink\": it asked for a reset before"));
}

}  // namespace
}  // namespace weir::test
