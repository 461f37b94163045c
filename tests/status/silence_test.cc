// Streams that fall silent, and what the status says of them.

#include <gmock/gmock.h>

#include "status/counting_job.h"
#include "status/views.h"

namespace weir::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;

class Silence : public testing::Test {
 protected:
  /// The second look follows whatever the first has found due.
  void advance(Duration time) {
    clock.advance(time);
    for (int turn = 0; turn < 5; ++turn) job.status();
  }

  std::string why() const {
    const JobStatus status = job.status();
    const auto window = std::ranges::find(status.operators, "window", &OperatorStatus::name);
    return status::explainWindows(status, window - status.operators.begin());
  }

  ManualClock clock;
  Heard<std::string> results;
  Job job;
  Inlet<int> a = job.inlet<int>();
};

TEST_F(Silence, Pitfall3AQuietStreamsWindowWaitsAndSaysSo) {
  countByTens(a.named("A").eventTime(atSecond), results);
  job.start({.clock = &clock});
  a.push(std::vector{1, 2});
  untilCounted(job, 2);
  advance(1h);
  EXPECT_THAT(results.await(), IsEmpty());
  EXPECT_EQ(statusOf(job, "window").windows->count, 1U);
  EXPECT_EQ(why(),
            "The first window needs event time to reach 1970-01-01T00:00:10Z. The watermark is at "
            "1970-01-01T00:00:02Z, 8s short. It is held by A.");
}

TEST_F(Silence, Pitfall3TimeMayAdvanceWithTheClock) {
  countByTens(a.eventTime(atSecond, {.advanceAfter = 1s}), results);
  job.start({.clock = &clock});
  advance(1h);
  a.push(std::vector{1, 2});
  untilCounted(job, 2);
  advance(7s);
  until([&] { return statusOf(job, "window").watermark == atSecond(9) - tick; });
  EXPECT_THAT(results.await(), IsEmpty());
  advance(1s);
  EXPECT_THAT(results.await(1), ElementsAre("[0,10)=2"));
}

TEST_F(Silence, Pitfall2ASilentStreamIsNamedAndMayGoIdle) {
  const Inlet<int> b = job.inlet<int>();
  const Stream<int> silent =
      b.named("B").eventTime(atSecond, {.idleTimeout = 5s}).filter([](int) { return true; });
  countByTens(a.eventTime(atSecond).merge(silent), results);
  job.start({.clock = &clock});
  a.push(std::vector{1, 12});
  untilCounted(job, 2);
  advance(4s);
  EXPECT_EQ(why(), "No window is open: 2 tuples wait for the next from B (it has sent nothing).");
  EXPECT_THAT(results.await(), IsEmpty());
  advance(1s);
  EXPECT_THAT(results.await(1), ElementsAre("[0,10)=1"));

  b.push(std::vector{3, 13});
  untilCounted(job, 4);
  a.push(25);
  untilCounted(job, 5);
  EXPECT_EQ(results.await().size(), 1U) << "B counts again";
  a.close();
  b.close();
  EXPECT_EQ(job.wait().late(), 1);
  EXPECT_THAT(results.await(), ElementsAre("[0,10)=1", "[10,20)=2", "[20,30)=1"));
}

class Stalled final : public Operator<Inputs<>, Outputs<int>> {
 public:
  Stalled() : Operator({.submitters = Submitters::AnyThread}) {}
  void allPortsReady() override {
    setWait(Wait::Fault, "its cable is cut");
    submit(1);
    submit(1);
  }
  void mend() { setWait(Wait::Quiet); }
};

TEST_F(Silence, AnOutageIsNoSilence) {
  const auto source = job.add<Stalled>("S");
  countByTens(job.stream(source.out()).eventTime(atSecond, {.advanceAfter = 1s}), results);
  job.start({.clock = &clock});
  untilCounted(job, 2);
  advance(1h);
  EXPECT_THAT(why(), testing::EndsWith("9s short. It is held by S (its cable is cut)."));
  EXPECT_EQ(status::faultsOf(job.status()), "S: its cable is cut\n");
  source->mend();
  advance(9s);
  EXPECT_THAT(results.await(1), ElementsAre("[0,10)=2"));
}

}  // namespace
}  // namespace weir::test
