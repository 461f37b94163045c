// Joins of live streams that fall silent, and what the status says of them.

#include <gmock/gmock.h>

#include "status/counting_job.h"
#include "status/views.h"

namespace weir::test::quiet {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::EndsWith;
using testing::IsEmpty;

/// A key, and a time in seconds.
using Row = std::pair<char, int>;

class QuietJoin : public testing::Test {
 protected:
  static auto keyed(const Stream<Row>& rows, const EventTimeOptions& options = {}) {
    return rows.eventTime([](const Row& row) { return atSecond(row.second); }, options)
        .keyBy(&Row::first);
  }

  void start(const auto& other, const auto& rule) {
    keyed(left.named("L"))
        .leftJoin(other, rule,
                  [](const Row& l, const Row* r) {
                    return l.first + std::to_string(l.second) + ',' +
                           (r != nullptr ? std::to_string(r->second) : "null");
                  })
        .forEach(results.listener());
    job.start({.clock = &clock});
  }

  /// Once the join has been sent two left rows and a right one.
  std::string why() const {
    until([&] {
      const auto inputs = statusOf(job, "join").inputs;
      return inputs[0].tuples == 2 && inputs[1].tuples == 1;
    });
    job.status();
    const JobStatus status = job.status();
    const auto join = std::ranges::find(status.operators, "join", &OperatorStatus::name);
    return status::explainWindows(status, join - status.operators.begin());
  }

  ManualClock clock;
  Heard<std::string> results;
  Job job;
  Inlet<Row> left = job.inlet<Row>();
};

TEST_F(QuietJoin, Pitfall2AnUnmatchedRowComesOnceTheOtherSideHasPassedIt) {
  const Inlet<Row> right = job.inlet<Row>();
  start(keyed(right.named("R")), between(0s, 10s));
  left.push(std::vector<Row>{{'a', 1}, {'b', 5}});
  right.push({'a', 2});
  EXPECT_THAT(why(), EndsWith("It is held by R."));
  right.push({'z', 16});
  EXPECT_THAT(results.await(2), ElementsAre("a1,2", "b5,null"));
}

TEST_F(QuietJoin, TheOtherSideIsReadAsFarAsTheRowsThatWaitNeed) {
  const Inlet<Row> right = job.inlet<Row>();
  start(keyed(right), between(0s, 10s));
  left.push(std::vector<Row>{{'a', 1}, {'b', 4}, {'c', 5}});
  // c:9 is late in its own stream.
  right.push(std::vector<Row>{{'a', 2}, {'y', 8}, {'b', 12}, {'c', 9}, {'z', 16}, {'z', 100}});
  EXPECT_THAT(results.await(3), ElementsAre("a1,2", "b4,12", "c5,null"));
  left.push({'y', 6});
  EXPECT_THAT(results.await(4), ElementsAre("a1,2", "b4,12", "c5,null", "y6,8"));
}

TEST_F(QuietJoin, AVersionOfTheRowsOwnTimeIsReadToo) {
  const Inlet<Row> right = job.inlet<Row>();
  start(keyed(right), asOf());
  left.push({'e', 5});
  right.push(std::vector<Row>{{'e', 2}, {'e', 5}, {'z', 50}, {'e', 100}});
  EXPECT_THAT(results.await(1), ElementsAre("e5,5"));
}

TEST_F(QuietJoin, Pitfall7ATableThatHasEndedHoldsNothingBack) {
  start(keyed(job.from<Row>({{'e', 2}})), asOf());
  left.push({'e', 5});
  EXPECT_THAT(results.await(1), ElementsAre("e5,2"));
  left.push({'e', 6});
  EXPECT_THAT(results.await(2), ElementsAre("e5,2", "e6,2"));
}

TEST_F(QuietJoin, Pitfall7ASilentTableIsNamedAndMayGoIdle) {
  const Inlet<Row> right = job.inlet<Row>();
  start(keyed(right.named("R"), {.idleTimeout = 5s}), asOf());
  right.push({'e', 2});
  left.push(std::vector<Row>{{'e', 5}, {'e', 6}});
  EXPECT_THAT(why(), EndsWith("from R."));
  EXPECT_THAT(results.await(), IsEmpty());
  clock.advance(5s);
  EXPECT_THAT(results.await(2), ElementsAre("e5,2", "e6,2"));
}

}  // namespace
}  // namespace weir::test::quiet
