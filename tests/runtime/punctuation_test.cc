#include <gmock/gmock.h>

#include <latch>

#include "support/errors.h"
#include "support/script.h"

namespace weir::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using enum Punctuation;
using Ports = std::vector<std::size_t>;

constexpr InputModel expecting{.punctuation = InputPunctuation::Expecting};

OperatorModel preserving() { return {.outputs = {{OutputPunctuation::Preserving}}}; }

std::string problemsOf(Graph& graph) {
  return messageOf<UsageError>([&] { graph.run(); });
}

TEST(WindowMarker, TravelsInOrderWithTuplesToEveryConsumer) {
  Graph graph;
  const auto source = addSource(graph, "1 2 W W 3");
  const auto near = addRecorder(graph, source.out());
  const auto far = addRecorder(graph, source.out(), {.threaded = true});
  graph.run();
  EXPECT_EQ(near->seen, "1 2 W W 3 F");
  EXPECT_EQ(far->seen, "1 2 W W 3 F");
}

TEST(WindowMarker, IsNotForwardedByTheRuntimeWhateverTheMode) {
  Graph graph;
  const auto relay = addRelay(graph, addSource(graph, "1 W 2").out(), preserving());
  const auto sink = addRecorder(graph, relay.out());
  graph.run();
  EXPECT_EQ(sink->seen, "1 2 F");
}

TEST(WindowMarker, ForwardingReachesEveryPortAndIgnoresTheFinalMarker) {
  Graph graph;
  const auto relay = addRelay(graph, addSource(graph, "1 W").out(),
                              {.outputs = {{}, {.finalPunctuationPortScope = Ports{}}}});
  relay->punctuation = [&](Punctuation marker, auto) { relay->forwardWindowPunctuation(marker); };
  const auto first = addRecorder(graph, relay.out()), second = addRecorder(graph, relay.out(1));
  graph.run();
  EXPECT_EQ(first->seen, "1 W F");
  EXPECT_EQ(second->seen, "W");
}

TEST(WindowMarker, IsNeitherMergedNorAlignedAtFanIn) {
  Graph graph;
  const auto sink = addRecorder(graph, addSource(graph, "W").out());
  graph.connect(addSource(graph, "W W").out(), sink.in());
  graph.run();
  EXPECT_EQ(sink->seen, "W W W F");
}

TEST(PunctuationCheck, FollowsPreservedInputsToAGeneratingOutput) {
  Graph graph;
  const auto relay =
      addRelay(graph, addSource(graph, "", OutputPunctuation::Free).out(),
               {.inputs = {{}, {}}, .outputs = {{OutputPunctuation::Preserving, 1}}});
  graph.connect(addSource(graph, "").out(), relay.in(1));
  addRecorder(graph, addRelay(graph, relay.out(), preserving()).out(), expecting);
  EXPECT_THAT(graph.check(), testing::IsEmpty());
}

TEST(PunctuationCheck, RefusesAFreeOutputBeforeAnythingRuns) {
  Graph graph;
  const auto source = addSource(graph, "1", OutputPunctuation::Free);
  const auto sink =
      addRecorder(graph, addRelay(graph, source.out(), preserving()).out(), expecting);
  sink->ready = [] { ADD_FAILURE() << "an operator was started"; };
  EXPECT_EQ(
      problemsOf(graph),
      "input 0 of \"recorder\" expects window punctuation, but output 0 of \"source\" carries "
      "none: punctuate the stream between them, or declare that output Generating or "
      "Preserving");
}

TEST(PunctuationCheck, RefusesFanInAtThePortOrOnTheWayAndListsBoth) {
  Graph graph;
  const auto a = addSource(graph, ""), b = addSource(graph, "");
  graph.connect(b.out(), addRecorder(graph, a.out(), expecting).in());
  const auto relay = addRelay(graph, a.out(), preserving());
  graph.connect(b.out(), relay.in());
  addRecorder(graph, relay.out(), expecting);
  EXPECT_THAT(problemsOf(graph),
              AllOf(HasSubstr("of \"recorder\" expects window punctuation, but the streams of "
                              "\"source\" and \"source-2\" meet at it"),
                    HasSubstr("meet at input 0 of \"relay\""), HasSubstr("after they meet")));
}

TEST(PunctuationCheck, RefusesAWalkThatGoesRoundALoop) {
  Graph graph;
  const auto relay =
      addRelay(graph, addSource(graph, "").out(),
               {.inputs = {{}, {}}, .outputs = {{OutputPunctuation::Preserving, 1}}});
  graph.connect(relay.out(), relay.in(1));
  addRecorder(graph, relay.out(), expecting);
  EXPECT_THAT(problemsOf(graph),
              AllOf(HasSubstr("\"recorder\""), HasSubstr("loop through \"relay\"")));
}

TEST(PunctuationCheck, WindowBoundExpectsMarkersOnlyForAPunctuationWindow) {
  Graph graph;
  const auto source = addSource(graph, "", OutputPunctuation::Free);
  addRecorder(graph, source.out(), {InputPunctuation::WindowBound, false});
  EXPECT_THAT(graph.check(), testing::IsEmpty());
  addRecorder(graph, source.out(), {InputPunctuation::WindowBound, true});
  EXPECT_THAT(problemsOf(graph), HasSubstr("\"recorder-2\" expects"));
}

TEST(PunctuationCheck, RefusesModelsThatContradictThemselves) {
  const auto problem = [](const OutputModel& output) {
    Graph graph;
    const auto source = addSource(graph, "");
    graph.connect(source.out(),
                  addRelay(graph, source.out(), {.inputs = {{}, {}}, .outputs = {output}}).in(1));
    return problemsOf(graph);
  };
  EXPECT_THAT(problem({OutputPunctuation::Preserving}),
              HasSubstr("set windowPunctuationInputPort"));
  EXPECT_THAT(problem({OutputPunctuation::Preserving, 2}), HasSubstr("names input 2"));
  EXPECT_THAT(problem({OutputPunctuation::Generating, 0}), HasSubstr("make it Preserving"));
  EXPECT_THAT(problem({.finalPunctuationPortScope = Ports{5}}),
              HasSubstr("input 5 in its finalPunctuationPortScope"));
}

TEST(FinalMarker, IsDeliveredOnceAfterTheLastOfAPortsStreams) {
  Graph graph;
  const auto sink = addRecorder(graph, addSource(graph, "1 F").out());
  graph.connect(addSource(graph, "1 F").out(), sink.in());
  graph.connect(addSource(graph, "1").out(), sink.in());
  graph.run();
  EXPECT_EQ(sink->seen, "1 1 1 F");
}

TEST(FinalMarker, ClosesAnOutputSoThatNothingFollowsIt) {
  Graph graph;
  const auto sink = addRecorder(graph, addSource(graph, "1 F 2 W F").out());
  graph.run();
  EXPECT_EQ(sink->seen, "1 F");
}

TEST(FinalMarker, ExplicitAndAutomaticMakeOne) {
  Graph graph;
  const auto relay = addRelay(graph, addSource(graph, "1 2 3").out());
  relay->tuple = [&](int value, auto) {
    relay->submit(value);
    if (value == 2) relay->submit(FinalMarker);
  };
  const auto sink = addRecorder(graph, relay.out());
  graph.run();
  EXPECT_EQ(sink->seen, "1 2 F");
}

TEST(FinalMarker, FollowsWhatItsHandlerSubmits) {
  Graph graph;
  const auto relay = addRelay(graph, addSource(graph, "1").out());
  relay->punctuation = [&](auto, auto) {
    relay->submit(99);
    relay->submit(WindowMarker);
  };
  const auto sink = addRecorder(graph, relay.out());
  graph.run();
  EXPECT_EQ(sink->seen, "1 99 W F");
}

TEST(FinalMarker, IsForwardedByEachOutputsScope) {
  Graph graph;
  const auto early = addSource(graph, "F"), late = addSource(graph, "");
  const auto relay = addRelay(
      graph, early.out(),
      {.inputs = {{}, {.control = true}},
       .outputs = {
           {}, {.finalPunctuationPortScope = Ports{0}}, {.finalPunctuationPortScope = Ports{}}}});
  graph.connect(late.out(), relay.in(1));
  relay->punctuation = [&](auto, std::size_t input) {
    for (std::size_t port = 0; port < 3; ++port) relay->submit(static_cast<int>(input), port);
  };
  const auto all = addRecorder(graph, relay.out(0)), narrow = addRecorder(graph, relay.out(1)),
             never = addRecorder(graph, relay.out(2));
  graph.run();
  EXPECT_EQ(all->seen, "0 1 F");
  EXPECT_EQ(narrow->seen, "0 F");
  EXPECT_EQ(never->seen, "0 1");
}

TEST(FinalMarker, WaitsForWorkThatItsHandlerWaitsFor) {
  // More than a queue holds, so the work can finish only if its output is taken meanwhile.
  constexpr int count = 50'000;
  Graph graph;
  const auto relay =
      addRelay(graph, addSource(graph, "").out(), {.submitters = Submitters::OwnThreads});
  std::latch begin(1), done(1);
  relay->ready = [&] { relay->createThreads(1); };
  relay->thread = [&](auto) {
    begin.wait();
    for (int i = 0; i < count; ++i) relay->submit(7);
    done.count_down();
  };
  relay->punctuation = [&](auto, auto) {
    begin.count_down();
    done.wait();
  };
  const auto sink = addRecorder(graph, relay.out());
  graph.run();
  EXPECT_EQ(sink->seen.size(), 2U * count + 1);
  EXPECT_THAT(sink->seen, testing::EndsWith("7 F"));
}

TEST(FinalMarker, LeavesASourceOnEveryPortInOrderWhenItsLastThreadReturns) {
  Graph graph;
  const OutputModel never{.finalPunctuationPortScope = Ports{}};
  const auto source = graph.add<Source>("source", OperatorModel{.outputs = {never, never}});
  source->ready = [&] { source->createThreads(3); };
  source->thread = [&](auto) { source->submit(5); };
  const auto first = addRecorder(graph, source.out()), second = addRecorder(graph, source.out(1));
  second->punctuation = [&](auto, auto) { EXPECT_EQ(first->seen, "5 5 5 F"); };
  graph.run();
  EXPECT_EQ(second->seen, "F");
}

TEST(FinalMarker, IsNotSentWhenTheThreadsOfAnOperatorWithInputsEnd) {
  Graph graph;
  const auto relay = graph.add<Relay>("relay", OperatorModel{.submitters = Submitters::OwnThreads});
  graph.connect(addRelay(graph, addSource(graph, "").out(),
                         {.outputs = {{.finalPunctuationPortScope = Ports{}}}})
                    .out(),
                relay.in());
  relay->createThreads(1);
  relay->thread = [&](auto) { relay->submit(1); };
  const auto sink = addRecorder(graph, relay.out());
  graph.run();
  EXPECT_EQ(sink->seen, "1");
}

TEST(FinalMarker, IsNotSentAfterAShutdownRequest) {
  Graph graph;
  const auto source = graph.add<Source>("source");
  std::latch running(1);
  source->ready = [&] { source->createThreads(1); };
  source->thread = [&](auto) {
    running.count_down();
    source->blockUntilShutdownRequest();
  };
  const auto sink = addRecorder(graph, source.out());
  graph.start();
  running.wait();
  graph.stop();
  EXPECT_TRUE(graph.wait().stopped);
  EXPECT_EQ(sink->seen, "");
}

/// Counts each tuple down to zero round a loop, and returns what leaves the loop.
std::string runLoop(const OutputModel& loopOutput, bool control,
                    std::vector<std::string>& warnings) {
  Graph graph;
  const auto head = addRelay(graph, addSource(graph, "3").out(),
                             {.inputs = {{}, {.control = control}}, .outputs = {loopOutput}});
  const auto tail = addRelay(graph, head.out());
  tail->tuple = [&](int value, auto) {
    if (value > 0) tail->submit(value - 1);
  };
  graph.connect(tail.out(), head.in(1));
  const auto sink = addRecorder(graph, head.out());
  warnings = graph.run().warnings;
  return sink->seen;
}

TEST(FinalMarker, NeverComesOnALoopWithTheDefaultScopeYetTheJobEnds) {
  std::vector<std::string> warnings;
  EXPECT_EQ(runLoop({}, false, warnings), "3 2 1 0");
  EXPECT_THAT(warnings, testing::ElementsAre(HasSubstr("\"relay\" passes no control port")));
}

TEST(FinalMarker, ANarrowerScopeEndsALoop) {
  std::vector<std::string> warnings;
  EXPECT_THAT(runLoop({.finalPunctuationPortScope = Ports{0}}, true, warnings),
              testing::MatchesRegex("3 [0-2 ]*F"));
  EXPECT_THAT(warnings, testing::IsEmpty());
}

}  // namespace
}  // namespace weir::test
