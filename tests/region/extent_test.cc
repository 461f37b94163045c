#include <gmock/gmock.h>

#include <map>

#include "region/operators.h"
#include "support/errors.h"

namespace weir::test {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

const OperatorModel twoInputs{.inputs = {{}, {}}};
const OperatorModel withControl{.inputs = {{}, {.control = true}}};

class Extent : public testing::Test {
 protected:
  OperatorRef<Counting> source(const std::string& name) {
    return watch(graph.add<Counting>(name, 1), name);
  }
  OperatorRef<Summing> sum(const std::string& name, OutputPort<int> from,
                           OperatorModel model = {}) {
    return watch(append<Summing>(graph, name, from, std::move(model)), name);
  }

  /// Notes the operator's place, such as "0 start end".
  template <class Op>
  OperatorRef<Op> watch(OperatorRef<Op> op, const std::string& name) {
    op->ready = [this, op, name] {
      const ConsistentRegionContext* region = op->consistentRegion();
      std::string& place = places[name];
      if (region == nullptr) return;
      indexes[name] = region->index();
      options[name] = region->options();
      place = "in";
      if (region->isStartOfRegion()) place += " start";
      if (region->isTriggerOperator()) place += " trigger";
      if (region->isEndOfRegion()) place += " end";
      for (std::size_t port = 0; port < op->model().inputs.size(); ++port) {
        if (!region->isConsistentInputPort(port)) place += " open" + std::to_string(port);
      }
    };
    return op;
  }

  std::string refusal() {
    return messageOf<UsageError>([&] { graph.check(); });
  }

  Graph graph;
  std::map<std::string, std::string> places;
  std::map<std::string, std::size_t> indexes;
  std::map<std::string, RegionOptions> options;
};

TEST_F(Extent, ReachesDownstreamUpToAnAutonomousOperator) {
  const auto b = sum("b", source("a").out());
  const auto c = sum("c", b.out(), twoInputs);
  graph.connect(source("side").out(), c.in(1));
  const auto d = sum("d", c.out());
  sum("e", d.out());
  graph.consistent(b, driven);
  graph.autonomous(d);
  graph.run();
  EXPECT_THAT(places, ElementsAre(Pair("a", ""), Pair("b", "in start trigger open0"),
                                  Pair("c", "in end open1"), Pair("d", ""), Pair("e", ""),
                                  Pair("side", "")));
}

TEST_F(Extent, StopsBeforeAnotherStart) {
  const auto a = source("a");
  const auto b = sum("b", a.out());
  const auto c = sum("c", b.out());
  graph.consistent(a);
  graph.consistent(b);
  graph.run();
  EXPECT_THAT(places, ElementsAre(Pair("a", "in start end"), Pair("b", "in start open0"),
                                  Pair("c", "in end")));
  EXPECT_THAT(indexes, ElementsAre(Pair("a", 0), Pair("b", 1), Pair("c", 1)));
  EXPECT_EQ(c->sum, 1);
}

TEST_F(Extent, RegionsThatShareOperatorsMergeWithTheGreatestOfEachOption) {
  const auto a = source("a"), b = source("b"), c = source("c"), apart = source("apart");
  graph.connect(b.out(), sum("ab", a.out()).in());
  graph.connect(c.out(), sum("bc", b.out()).in());
  graph.consistent(a, {.period = 7s, .drainTimeout = 100s, .resetTimeout = 100s});
  graph.consistent(b, {.period = 2s, .drainTimeout = 300s, .resetTimeout = 100s});
  graph.consistent(c, {.resetTimeout = 200s, .maxConsecutiveResetAttempts = 9});
  graph.consistent(apart);
  graph.run();
  EXPECT_EQ(indexes["a"], indexes["c"]);
  EXPECT_NE(indexes["a"], indexes["apart"]);
  EXPECT_EQ(options["ab"].period, 7s);
  EXPECT_EQ(options["ab"].drainTimeout, 300s);
  EXPECT_EQ(options["ab"].resetTimeout, 200s);
  EXPECT_EQ(options["ab"].maxConsecutiveResetAttempts, 9);
  EXPECT_EQ(options["apart"].period, 1s);
}

TEST_F(Extent, RefusesBothAnnotations) {
  const auto a = source("a");
  graph.consistent(a);
  graph.autonomous(a);
  EXPECT_EQ(refusal(), "\"a\" cannot both start a region and be autonomous");
}

TEST_F(Extent, RefusesAPortFedFromInsideAndOutside) {
  const auto a = source("a");
  graph.connect(source("b").out(), sum("c", a.out()).in());
  graph.consistent(a);
  EXPECT_THAT(refusal(), HasSubstr("input 0 of \"c\" is fed by \"a\" in its consistent region and "
                                   "by \"b\" outside it"));
}

TEST_F(Extent, RefusesCheckpointsOfAMembersOwn) {
  const auto a = source("a");
  graph.checkpointEvery(sum("b", a.out()), 1s);
  graph.consistent(a);
  EXPECT_THAT(refusal(), HasSubstr("\"b\" is saved with its consistent region"));
}

TEST_F(Extent, RefusesToMergeAnOperatorDrivenRegion) {
  const auto a = source("a"), b = source("b");
  graph.connect(b.out(), sum("c", a.out()).in());
  graph.consistent(a, driven);
  graph.consistent(b);
  EXPECT_THAT(refusal(), HasSubstr("meet at \"c\", but an operator-driven region has only one"));
}

TEST_F(Extent, RefusesOperatorsInRolesThatTheirModelsForbidAllAtOnce) {
  const auto b = sum("b", source("a").out(), {.regionRole = RegionRole::Member});
  sum("d", sum("c", b.out(), {.regionRole = RegionRole::Member}).out(),
      {.regionRole = RegionRole::None});
  graph.consistent(b);
  EXPECT_EQ(refusal(),
            "\"b\" cannot start a consistent region\n"
            "\"d\" cannot be in a consistent region: make it autonomous");
}

TEST_F(Extent, RefusesALoopThroughAStartEvenByAControlPort) {
  const auto b = sum("b", source("a").out(), withControl);
  graph.connect(sum("c", b.out()).out(), b.in(1));
  graph.consistent(b);
  EXPECT_EQ(refusal(), "\"b\" starts a consistent region, so no loop may pass through it");
}

TEST_F(Extent, RefusesALoopWithoutAControlPort) {
  const auto a = source("a");
  const auto b = sum("b", a.out(), twoInputs);
  graph.connect(b.out(), b.in(1));
  graph.consistent(a);
  EXPECT_THAT(refusal(), HasSubstr("must close at a control port, which input 1 of \"b\" is not"));
}

TEST_F(Extent, RefusesAMemberWithOutputsAndOnlyControlInputs) {
  const auto a = source("a");
  sum("b", a.out(), {.inputs = {{.control = true}}});
  graph.consistent(a);
  EXPECT_THAT(refusal(), HasSubstr("\"b\" has outputs, but its consistent region reaches only"));
}

TEST_F(Extent, RefusesAFileThatAMemberShares) {
  const OperatorModel appends{.files = {{"log", "log", true, true}}};
  const auto start = source("start");
  sum("one", start.out(), appends);
  graph.autonomous(sum("other", start.out(), appends));
  EXPECT_THAT(graph.check(), ElementsAre(HasSubstr("their rows are mixed")));
  graph.consistent(start);
  EXPECT_EQ(
      refusal(),
      "\"one\" writes log and \"other\" writes log, which is the same file: write to another");
}

TEST_F(Extent, RefusesOptionsOutOfRange) {
  const auto a = source("a");
  graph.consistent(
      a,
      {.period = 0s, .drainTimeout = 0s, .resetTimeout = -1s, .maxConsecutiveResetAttempts = -1});
  EXPECT_THAT(refusal(), AllOf(HasSubstr("the period of the region of \"a\" must be more than 0"),
                               HasSubstr("drainTimeout"), HasSubstr("resetTimeout"),
                               HasSubstr("maxConsecutiveResetAttempts")));
  EXPECT_THROW(graph.checkpointEvery(a, 0s), UsageError);
}

}  // namespace
}  // namespace weir::test
