#include "weir/testing/script.h"

#include <gmock/gmock.h>

#include <random>

#include "support/errors.h"
#include "weir/weir.h"

namespace weir {
namespace {

using namespace std::chrono_literals;
using test::messageOf;
using testing::ElementsAre;
using testing::HasSubstr;

class Total : public Operator<Inputs<int>, Outputs<int>> {
 public:
  explicit Total(bool declared) {
    if (declared) declareState(total_);
  }
  void process(const int& value, std::size_t) override { total_ += value; }
  void process(Punctuation, std::size_t) override { submit(total_); }

 private:
  int total_ = 0;
};

TEST(Script, RecordsWhatEachStepCauses) {
  const auto out = Script<int>().tuple(1).windowMarker().tuple(2).end().verify(
      [](const Stream<int>& in) { return in.through<Total>("total", true); });
  EXPECT_THAT(out.tuples(), ElementsAre(1, 3));
  EXPECT_THAT(out.tuples(1), ElementsAre(1));
  EXPECT_EQ(out.entries.back().punctuation, Punctuation::FinalMarker);
  EXPECT_THAT(out.report["total"].in, ElementsAre(2));
}

TEST(Script, CatchesStateThatIsNotSaved) {
  EXPECT_EQ(messageOf<ScriptMismatch>([] {
              Script<int>().tuple(1).end().verify(
                  [](const Stream<int>& in) { return in.through<Total>("total", false); });
            }),
            "the output differs with a checkpoint and a restore after every step: entry 0, from "
            "step 1, is another");
}

class FirstOfBatch : public Operator<Inputs<Batch<int>>, Outputs<int>> {
 public:
  void process(const Batch<int>& batch, std::size_t) override { submit(batch[0]); }
};

TEST(Script, CatchesADependenceOnBatches) {
  EXPECT_THAT(messageOf<ScriptMismatch>([] {
                Script<int>().tuple(1).tuple(2).verify(
                    [](const Stream<int>& in) { return in.through<FirstOfBatch>("first"); });
              }),
              HasSubstr("in batches of up to 2 on 1 thread: entry 1, from step 1, is missing"));
}

/// Submits the time every ten seconds, after a greeting.
class Ticker : public Operator<Inputs<int>, Outputs<Duration>> {
 public:
  void allPortsReady() override {
    submit(-1s);
    setTimer(now() + 10s);
  }
  void process(const int&, std::size_t) override {}
  void onTimer(Timestamp time) override {
    submit(time.time_since_epoch());
    setTimer(time + 10s);
  }
};

TEST(Script, FiresEachTimerAtItsOwnTimeAcrossRestores) {
  const auto out = Script<int>().advanceClock(7s).advanceClock(23s).advanceClock(9s).verify(
      [](const Stream<int>& in) { return in.through<Ticker>("ticker"); });
  EXPECT_THAT(out.tuples(), ElementsAre(-1s, 10s, 20s, 30s));
}

/// Submits its total a second after the last tuple, or at the end, but loses its timer in a reset.
class Debounce : public Operator<Inputs<int>, Outputs<int>>, public StateHandler {
 public:
  void process(const int& value, std::size_t) override {
    total_ += value;
    setTimer(now() + 1s);
  }
  void process(Punctuation, std::size_t) override { onTimer(now()); }
  void onTimer(Timestamp) override {
    if (total_ != 0) submit(std::exchange(total_, 0));
  }
  void checkpoint(Checkpoint& checkpoint) override { checkpoint << total_; }
  void reset(Checkpoint& checkpoint) override {
    checkpoint >> total_;
    setTimer(maxTime);
  }
  void resetToInitialState() override { total_ = 0; }

 private:
  int total_ = 0;
};

TEST(Script, CatchesOutputThatARestoreOnlyDelays) {
  EXPECT_EQ(messageOf<ScriptMismatch>([] {
              Script<int>().tuple(1).advanceClock(2s).end().verify(
                  [](const Stream<int>& in) { return in.through<Debounce>("debounce"); });
            }),
            "a checkpoint and a restore after every step delay entry 0 from step 1 to step 2");
}

class Async : public Operator<Inputs<int>, Outputs<int>> {
 public:
  Async() : Operator({.submitters = Submitters::OwnThreads}) {}
  void process(const int& value, std::size_t) override { submit(value); }
};

TEST(Script, RunsAnOperatorWithThreadsButCannotRestoreIt) {
  const auto pipeline = [](const Stream<int>& in) { return in.through<Async>("async"); };
  Script<int> script;
  script.tuple(1).tuple(2);
  EXPECT_THAT(script.run(pipeline).tuples(), ElementsAre(1, 2));
  EXPECT_THAT(messageOf<Error>([&] { script.verify(pipeline); }), HasSubstr("cannot be restored"));
}

Timestamp at(int second) { return Timestamp(second * 1s); }

// In Flink an ended input has the greatest watermark, which the others' idleness would release.
TEST(Script, FeedsSeveralInputsAndAnEndedOneEndsNoWindow) {
  const auto out = Script<int, int>()
                       .tupleAt(at(1), 5)
                       .watermark(at(20))
                       .end()
                       .tupleAt<1>(at(2), 7)
                       .watermark<1>(at(10))
                       .verify([](const Stream<int>& a, const Stream<int>& b) {
                         return a.merge(b).window(tumbling(10s)).aggregate(sum());
                       });
  ASSERT_EQ(out.entries.size(), 1U);
  EXPECT_EQ(out.entries[0].step, 4U);
  EXPECT_EQ(out.entries[0].tuple->value, 12);
  EXPECT_EQ(out.entries[0].time, at(10) - tick);
}

/// Keeps an event-time window of its own.
class Host : public Operator<Inputs<int>, Outputs<std::int64_t>> {
 public:
  Host() {
    declareState(window_);
    window_.onResult([this](const auto& result) { submitAt(result.window.last(), result.value); });
  }
  void process(const int& value, std::size_t) override { window_.insert(value, eventTime()); }
  void onWatermark(Timestamp time) override { window_.advanceWatermark(time); }

 private:
  EventTimeWindow<int, NoKey, std::int64_t> window_ =
      eventTimeWindow<int>(sessions(5s)).aggregate(sum());
};

TEST(Script, RestoresAWindowInsideAnOperator) {
  const auto out = Script<int>().tuple(1).tuple(2).tuple(20).tuple(3).end().verify(
      [](const Stream<int>& in) { return in.eventTime(at).through<Host>("host"); });
  EXPECT_THAT(out.tuples(), ElementsAre(3, 20));
}

struct Till {
  std::string shop;
  int number = 0;
};
WEIR_FIELDS(Till, shop, number);

struct Takings : TumblingWindowSummarizer<int, Till> {
  int sum = 0;
  void onTupleInsertionEvent(const int& amount) override { sum += amount; }
  void onCheckpointEvent(Checkpoint& checkpoint) const override { checkpoint << sum; }
  void onResetEvent(Checkpoint& checkpoint) override { checkpoint >> sum; }
};

/// Sums odd and even amounts apart. Only its tuples and its timer tell the window the time.
class PolicyHost : public Operator<Inputs<int>, Outputs<int>> {
 public:
  PolicyHost() {
    window_.registerWindowSummarizer<Takings>();
    window_.beforeWindowFlushEvent(
        [this](const auto& partition) { submit(partition.template summary<Takings>().sum); });
    window_.registerSerializationHandler(
        {.onResetEvent = [this](Checkpoint&) { setTimer(window_.nextTimer()); }});
    declareState(window_);
  }
  void process(const int& amount, std::size_t) override {
    onTimer(now());
    window_.insert(amount, {"Oslo", amount % 2});
  }
  void onTimer(Timestamp time) override {
    window_.advanceClock(time);
    setTimer(window_.nextTimer());
  }

 private:
  PolicyWindow<int, Till> window_{tumbling(Time(10s))};
};

TEST(Script, RestoresTheTicksOfAPolicyWindowInsideAnOperator) {
  Script<int> script;
  script.tuple(5).tuple(2).tuple(1).advanceClock(10s).tuple(9).advanceClock(10s).end();
  const auto out =
      script.verify([](const Stream<int>& in) { return in.through<PolicyHost>("host"); });
  EXPECT_THAT(out.tuples(), ElementsAre(6, 2, 9));
}

struct Event {
  int key = 0;
  double value = 0;
};
WEIR_FIELDS(Event, key, value);

/// Sums of these floats show any change of order.
Script<Event> randomScript(unsigned seed) {
  std::mt19937 random(seed);
  const auto upTo = [&](int n) { return static_cast<int>(random() % n); };
  Script<Event> script;
  for (int step = 0, now = 0; step < 70; ++step, now += upTo(2)) {
    if (upTo(5) == 0) {
      script.watermark(at(now - upTo(8)));
    } else if (upTo(12) == 0) {
      script.advanceClock(1s);
    } else {
      script.tupleAt(at(now - upTo(10)), {upTo(7), std::ldexp(1.0 / (1 + upTo(99)), upTo(50))});
    }
  }
  return script.end();
}

TEST(Windows, OfEveryKindSurviveBatchesThreadsAndRestores) {
  const auto verify = [](auto shape) {
    for (unsigned seed = 0; seed < 6; ++seed) {
      const auto out = randomScript(seed).verify([&](const Stream<Event>& in) {
        return shape(in.keyBy(&Event::key))
            .punctuate()
            .aggregate(sum(&Event::value), last(&Event::value));
      });
      EXPECT_GT(out.tuples().size(), 5U);
    }
  };
  verify([](const auto& keyed) { return keyed.window(tumbling(5s)); });
  verify([](const auto& keyed) { return keyed.window(sliding(9s, 2s)); });
  verify([](const auto& keyed) { return keyed.window(sessions(3s)); });
  const auto trigger = flushOnCleanup(
      anyOf(ContinuousEventTimeTrigger(2s), ContinuousProcessingTimeTrigger(2s), CountTrigger(3)));
  verify(
      [&](const auto& keyed) { return keyed.window(sessions(3s)).lateness(4s).trigger(trigger); });
  verify([&](const auto& keyed) {
    return keyed.window(sliding(6s, 3s)).trigger(trigger).evictor(CountEvictor(2));
  });
}

TEST(Windows, GiveTheNextStageTheSameWatermarksEveryWay) {
  for (unsigned seed = 0; seed < 6; ++seed) {
    const auto out = randomScript(seed).verify([](const Stream<Event>& in) {
      return in.keyBy(&Event::key)
          .window(tumbling(4s))
          .lateness(3s)
          .aggregate(sum(&Event::value))
          .window(tumbling(8s))
          .trigger(ContinuousEventTimeTrigger(3s))
          .aggregate(sum([](const auto& result) { return result.value; }));
    });
    EXPECT_GT(out.tuples().size(), 3U);
  }
}

}  // namespace
}  // namespace weir
