// From one run to the next, through a state directory.

#include <gmock/gmock.h>

#include <atomic>
#include <latch>

#include "region/operators.h"
#include "support/errors.h"
#include "support/simulated_file_system.h"
#include "weir/core/clock.h"

namespace weir::test {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Resume : public testing::Test {
 protected:
  Report run(Graph& graph) { return graph.run(options); }

  /// Runs a line of ten tuples, and stops it after the one given.
  Report stopAfter(int last) {
    Line line(published, 10);
    line.source->submitted = [&](int n) {
      if (n == last) line.graph.stop();
    };
    return run(line.graph);
  }

  void damage(const std::string& path) { files.put(path, files.peek(path)->substr(0, 20)); }

  SimulatedFileSystem files;
  ManualClock clock;
  RunOptions options{
      .clock = &clock, .stateDirectory = "state", .fileSystem = &files, .runInBackground = atOnce};
  std::vector<int> published;
};

TEST_F(Resume, AStopMakesACutFromWhichTheNextRunGoesOn) {
  const Report first = stopAfter(4);
  EXPECT_TRUE(first.stopped);
  EXPECT_FALSE(first.resumed);
  EXPECT_EQ(published, triangles(4));

  Line line(published, 10);
  const Report second = run(line.graph);
  EXPECT_THAT(line.sum->calls, ElementsAre("reset 10", "durable 1", "drain", "checkpoint 55",
                                           "durable 2", "retire 1"));
  EXPECT_EQ(published, triangles(10));
  EXPECT_EQ(second.summary(), "10 rows in, 10 out, 0 late, 0 skipped; resumed from a checkpoint");
}

TEST_F(Resume, ACounterGoesOnUnlessItTellsOfOneRun) {
  const auto runWith = [&](int last, std::int64_t port) {
    Line line(published, 10);
    line.sum->counter("port").ofThisRun().set(port);
    line.source->submitted = [&](int n) {
      line.source->counter("seen").add();
      if (n == last) line.graph.stop();
    };
    return run(line.graph);
  };
  runWith(4, 5001);
  const Report second = runWith(0, 5002);
  EXPECT_EQ(second.total("seen"), 10);
  EXPECT_EQ(second.total("port"), 5002);
}

TEST_F(Resume, TheFirstCutsOfARunComeEarly) {
  options.period = 3200s;
  Line line(published, 13'000);
  line.source->submitted = [&](int) { clock.advance(1s); };
  std::vector<std::int64_t> hundreds;
  line.sum->called = [&](const std::string& call) {
    if (call == "drain") hundreds.push_back(clock.now().time_since_epoch() / 100s);
  };
  run(line.graph);
  EXPECT_THAT(hundreds, ElementsAre(1, 3, 7, 15, 31, 63, 95, 127, 130));
}

TEST_F(Resume, ASecondStopDoesNotWaitForACut) {
  Line line(published, 10);
  line.source->submitted = [&](int) {
    line.graph.stop();
    line.graph.stop();
  };
  EXPECT_EQ(run(line.graph).cuts, 0);
}

TEST_F(Resume, AThreadThatEndsAtAStopDoesNotEndItsStream) {
  Line<CountingThread> first(published, 10);
  first.source->submitted = [&](int n) {
    if (n == 3) first.source->requestShutdown();
  };
  EXPECT_TRUE(run(first.graph).stopped);
  EXPECT_EQ(published, triangles(3));
  Line<CountingThread> second(published, 10);
  run(second.graph);
  EXPECT_EQ(published, triangles(10));
}

TEST_F(Resume, AnOperatorDrivenRegionStopsAtItsOwnLastCut) {
  Line line(published, 10, 4);
  line.graph.consistent(line.source, driven);
  line.source->submitted = [&](int n) {
    if (n == 6) line.graph.stop();
  };
  run(line.graph);
  EXPECT_EQ(published, triangles(4));
}

TEST_F(Resume, AFinishedJobSaysSoAndTouchesNothingUnlessItStartsFresh) {
  EXPECT_FALSE(stopAfter(0).stopped);
  const std::int64_t written = files.bytesWritten();
  Line again(published, 10);
  again.sink->ready = [] { FAIL(); };
  const Report report = run(again.graph);
  EXPECT_TRUE(report.alreadyFinished);
  EXPECT_THAT(report.summary(), AllOf(HasSubstr("10 rows in, 10 out"), HasSubstr("finished")));
  EXPECT_THAT(again.sum->calls, IsEmpty());
  EXPECT_EQ(files.bytesWritten(), written);

  published.clear();
  options.fresh = true;
  EXPECT_FALSE(stopAfter(2).resumed);
  EXPECT_EQ(published, triangles(2));
}

TEST_F(Resume, ARefusedJobKeepsItsStateThoughItWasToStartFresh) {
  stopAfter(4);
  {
    Line line(published, 10);
    const OperatorModel appends{.files = {{"log", "log", true, true}}};
    append<Recorder>(line.graph, "one", line.sum.out(), appends);
    append<Recorder>(line.graph, "other", line.sum.out(), appends);
    options.fresh = true;
    EXPECT_THAT(messageOf<GraphError>([&] { run(line.graph); }), HasSubstr("the same file"));
  }
  options.fresh = false;
  EXPECT_TRUE(stopAfter(0).resumed);
  EXPECT_EQ(published, triangles(10));
}

TEST_F(Resume, AJobWhoseSinkFailsToCloseHasNotFinished) {
  Line line(published, 10);
  line.sink->closed = Fault();
  EXPECT_THROW(run(line.graph), OperatorError);
  EXPECT_TRUE(stopAfter(0).resumed);
  EXPECT_TRUE(stopAfter(0).alreadyFinished);
}

TEST_F(Resume, WhatAllPortsReadySubmitsIsNotRepeated) {
  for (const int stop : {2, 0}) {
    Line line(published, 3);
    line.source->ready = [&] { line.source->submit(100); };
    line.source->submitted = [&](int n) {
      if (n == stop) line.graph.stop();
    };
    run(line.graph);
  }
  EXPECT_THAT(published, ElementsAre(100, 101, 103, 106));
}

TEST_F(Resume, ALockKeepsASecondJobOut) {
  Line line(published, 1);
  line.source->submitted = [&](int) { EXPECT_THROW(stopAfter(0), IoError); };
  run(line.graph);
  EXPECT_THAT(published, ElementsAre(1));
}

TEST_F(Resume, AFullDiskStopsTheJobWithTheLastCheckpointWhole) {
  stopAfter(3);
  Line line(published, 10);
  line.source->submitted = [&](int n) {
    if (n == 5) files.failAt(1, SimulatedFileSystem::Fault::DiskFull, 1000);
  };
  EXPECT_THAT(messageOf<IoError>([&] { run(line.graph); }), HasSubstr("No space"));
  EXPECT_EQ(published, triangles(3));
  files.restart(SimulatedFileSystem::Crash::PowerCut);
  EXPECT_TRUE(stopAfter(0).resumed);
  EXPECT_EQ(published, triangles(10));
}

TEST_F(Resume, FallsBackFromADamagedCheckpointOnlyIfNothingOfItWasPublished) {
  stopAfter(3);
  stopAfter(6);
  damage("state/checkpoint-2.weir");
  EXPECT_THAT(messageOf<StateError>([&] { stopAfter(0); }),
              AllOf(HasSubstr("state/"), HasSubstr("\"sink\" cannot resume: it might repeat")));
  EXPECT_EQ(published, triangles(6));

  published = triangles(3);
  EXPECT_THAT(stopAfter(0).warnings, ElementsAre(HasSubstr("resumes from the checkpoint before")));
  EXPECT_EQ(published, triangles(10));
}

TEST_F(Resume, ListsEveryDifferenceAndDropsStateOnlyOnRequest) {
  stopAfter(3);
  struct Other : Summing {
    std::string describeState() const override { return "a product"; }
  };
  const auto attempt = [&] {
    Graph graph;
    const auto changed = append<Other>(graph, "sum", graph.add<Counting>("source", 5).out());
    const auto added = append<Summing>(graph, "added", changed.out());
    const Report report = run(graph);
    EXPECT_EQ(changed->sum, 4 + 5);
    EXPECT_EQ(added->sum, 4 + 9);
    return report;
  };
  EXPECT_EQ(messageOf<StateError>(attempt),
            "the job differs from its checkpoint:\n"
            "  \"sum\" has changed\n"
            "    before: state of its own\n"
            "    now:    a product\n"
            "  \"added\" is new, and has no saved state: state of its own\n"
            "  \"sink\" is gone, or no longer saved: state of its own\n"
            "undo the change, name those operators in mayDropState, or start fresh");
  options.mayDropState = {"sum", "added"};
  EXPECT_THAT(messageOf<StateError>(attempt), HasSubstr("\"sink\" is gone"));
  options.mayDropState = {"sum", "added", "sink", "source"};
  EXPECT_THAT(attempt().warnings,
              ElementsAre("sink: its saved state is dropped", "sum: its saved state is dropped"));
  options.mayDropState.clear();
  Graph same;
  append<Summing>(same, "added",
                  append<Other>(same, "sum", same.add<Counting>("source", 5).out()).out());
  EXPECT_TRUE(run(same).alreadyFinished);
}

TEST_F(Resume, ARefusalLeavesOutWhatHasNotChanged) {
  struct Described : Summing {
    explicit Described(std::string words) : text(std::move(words)) {}
    std::string describeState() const override { return text; }
    std::string text;
  };
  const auto attempt = [&](const std::string& description) {
    Graph graph;
    append<Described>(graph, "sum", graph.add<Counting>("source", 1).out(), description);
    run(graph);
  };
  attempt("a count; windows of 1min; a key");
  EXPECT_THAT(messageOf<StateError>([&] { attempt("a count; windows of 20s; a key"); }),
              HasSubstr("changed\n    before: windows of 1min\n    now:    windows of 20s\nundo"));
}

TEST_F(Resume, ANewStatelessOperatorLearnsThatItsInputHasEnded) {
  bool ended = false;
  for (const bool edited : {false, true}) {
    Graph graph;
    const auto brief = graph.add<Counting>("brief", 1), lasting = graph.add<Counting>("lasting", 9);
    const auto sink = append<Publishing>(graph, "sink", lasting.out(), published);
    graph.connect(edited ? addRelay(graph, brief.out()).out() : brief.out(), sink.in());
    lasting->submitted = [&](int n) {
      if (n == 5) graph.stop();
    };
    sink->punctuation = [&](Punctuation, std::size_t) { ended = true; };
    run(graph);
    EXPECT_EQ(ended, edited);
  }
  EXPECT_EQ(published.size(), 10U);
}

TEST_F(Resume, RegionsResumeFromCutsOfTheirOwnAndCannotBeMergedLater) {
  std::vector<int> otherPublished;
  const auto attempt = [&](int stop, bool merged) {
    Line line(published, 10, 2);
    const auto other = line.graph.add<Counting>("other", 10, 7);
    append<Publishing>(line.graph, "otherSink", other.out(), otherPublished);
    if (!merged) line.graph.consistent(line.source, driven);
    if (!merged) line.graph.consistent(other, driven);
    other->submitted = [&](int n) {
      if (n == stop) line.graph.stop();
    };
    run(line.graph);
  };
  attempt(6, false);
  EXPECT_FALSE(published.empty());
  EXPECT_THAT(otherPublished, IsEmpty());
  attempt(10, false);
  EXPECT_THAT(messageOf<StateError>([&] { attempt(0, true); }), HasSubstr("not saved at the same"));
  attempt(0, false);
  EXPECT_EQ(published, triangles(10));
  EXPECT_THAT(otherPublished, ElementsAre(1, 2, 3, 4, 5, 6, 7, 8, 9, 10));
}

TEST_F(Resume, AnAutonomousOperatorIsSavedOnItsOwnWithNoDrainOrReplay) {
  const auto attempt = [&](int failAt) {
    Graph graph;
    const auto source = graph.add<Counting>("source", 6);
    const auto sum = append<Summing>(graph, "sum", source.out());
    graph.autonomous(source);
    graph.checkpointEvery(sum, 3s);
    source->submitted = [&](int n) {
      clock.advance(n <= 3 ? 1s : 0s);
      Fault()(n == failAt);
    };
    EXPECT_THAT(run(graph).warnings,
                Contains("source, sum: not exactly once: they are in no consistent region"));
    EXPECT_THAT(sum->calls, ElementsAre("reset 6", "checkpoint 12"));
    EXPECT_EQ(sum->sum, 6 + 21);
  };
  EXPECT_THROW(attempt(6), OperatorError);
  attempt(0);
}

TEST_F(Resume, TheFirstMakeConsistentAfterAResumeWaitsForACutOfItsOwn) {
  stopAfter(3);
  Line<CountingThread> line(published, 5);
  line.graph.consistent(line.source, driven);
  std::atomic<std::int64_t> saved = 0;
  std::latch resumed(1);
  line.sum->called = [&](const std::string& call) {
    if (call == "durable 1") resumed.count_down();
    if (call == "checkpoint 10") saved = line.sum->consistentRegion()->sequenceId();
  };
  line.source->submitted = [&](int n) {
    if (n != 4) return;
    resumed.wait();
    EXPECT_TRUE(line.source->consistentRegion()->makeConsistent());
    EXPECT_EQ(saved, 2);
  };
  run(line.graph);
  EXPECT_EQ(published, triangles(5));
}

TEST_F(Resume, AFinalMarkerThatAThreadSendsBecauseOfAStopDoesNotEndItsStream) {
  Line<CountingThread> first(published, 10);
  first.source->submitted = [&](int n) {
    if (n != 3) return;
    first.graph.stop();
    first.source->submit(Punctuation::FinalMarker);
  };
  run(first.graph);
  stopAfter(0);
  EXPECT_EQ(published, triangles(10));
}

TEST_F(Resume, AnOperatorWithInputsHearsOfAStopOnlyAfterTheLastCut) {
  struct Obedient : Summing {
    void process(const int& value, std::size_t) override {
      if (!shutdownRequested()) add(value);
    }
  };
  Graph graph;
  const auto source = graph.add<Counting>("source", 10);
  append<Publishing>(graph, "sink", append<Obedient>(graph, "sum", source.out()).out(), published);
  source->submitted = [&](int n) {
    if (n == 3) graph.stop();
  };
  run(graph);
  EXPECT_EQ(published, triangles(3));
}

TEST_F(Resume, ANewRegionIsNotTakenForFinished) {
  stopAfter(0);
  Line line(published, 10);
  line.graph.consistent(line.source);
  line.graph.consistent(line.graph.add<Counting>("other", 3));
  EXPECT_THAT(messageOf<StateError>([&] { run(line.graph); }), HasSubstr("\"other\" is new"));
}

TEST_F(Resume, WhatStatelessOperatorsRememberGoesWithTheStateThatIsDropped) {
  struct Other : Counting, StateHandler {
    using Counting::Counting;
    void checkpoint(Checkpoint&) override {}
    void reset(Checkpoint&) override {}
    void resetToInitialState() override {}
  };
  // The first run ends the stream. The second drops its source, but only the other region cuts.
  std::string seen;
  for (const int turn : {1, 2, 3}) {
    Graph graph;
    const auto source =
        turn == 1 ? graph.add<Counting>("source", 50).out() : graph.add<Other>("source", 50).out();
    const auto recorder = addRecorder(graph, source);
    const auto timing = graph.add<Counting>("timing", -1);
    graph.consistent(source, driven);
    graph.consistent(timing);
    timing->submitted = [&, count = 0](int) mutable {
      if (++count == (turn == 2 ? 1 : 100)) graph.stop();
    };
    options.mayDropState = {"source"};
    run(graph);
    seen = recorder->seen;
  }
  EXPECT_THAT(seen, testing::EndsWith("49 50 F"));
}

}  // namespace
}  // namespace weir::test
