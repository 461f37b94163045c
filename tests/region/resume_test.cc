// From one run to the next, through a state directory.

#include <gmock/gmock.h>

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
            "  \"sum\" has changed: it kept state of its own, and now keeps a product\n"
            "  \"added\" is new, and has no saved state: it keeps state of its own\n"
            "  \"sink\" is gone, or no longer saved: it kept state of its own\n"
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
                Contains("source: not exactly once: it is in no consistent region"));
    EXPECT_THAT(sum->calls, ElementsAre("reset 6", "checkpoint 12"));
    EXPECT_EQ(sum->sum, 6 + 21);
  };
  EXPECT_THROW(attempt(6), OperatorError);
  attempt(0);
}

}  // namespace
}  // namespace weir::test
