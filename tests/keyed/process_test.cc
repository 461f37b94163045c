// Keyed processes, driven by scripts. `verify` repeats each in other batches, on more threads, and
// with a restore after every step.

#include <gmock/gmock.h>

#include <cmath>

#include "support/errors.h"
#include "support/rows.h"
#include "support/temp_dir.h"
#include "weir/testing/script.h"

namespace weir::test {
namespace {

using namespace std::chrono_literals;
using std::string;
using testing::ElementsAre;
using testing::HasSubstr;

string secondsOf(Timestamp time) { return std::to_string(time.time_since_epoch() / 1s); }

/// A tuple is a key's letter and a command.
const auto letter = [](const string& tuple) { return tuple.substr(0, 1); };

/// Says what it hears. "a5" sets a timer at 5 s, "a-5" cancels it, and "a!" clears the key.
struct Echo : KeyedProcess<string, int, string> {
  static void onTuple(const string& tuple, Context& key) {
    key.submit(tuple + "#" + std::to_string(++key.state()));
    if (tuple.ends_with('!')) return key.clear();
    if (tuple.size() == 1) return;
    const int second = std::stoi(tuple.substr(1));
    second < 0 ? key.cancelTimer(atSecond(-second)) : key.setTimer(atSecond(second));
  }
  static void onTimer(Context& key) { key.submit(key.key() + "@" + secondsOf(key.time())); }
  static void onExpiry(Context& key) { key.submit(key.key() + " expires"); }
};

template <class Process>
auto processing(ProcessOptions options = {}) {
  return [=](const Stream<string>& in) { return in.keyBy(letter).process(Process(), options); };
}

Script<string> timed(std::initializer_list<std::pair<int, string>> tuples) {
  Script<string> script;
  for (const auto& [second, tuple] : tuples)
    tuple.empty() ? script.watermark(atSecond(second)) : script.tupleAt(atSecond(second), tuple);
  return script;
}

TEST(Process, SeesTuplesAndTimersInOrderOfTimeWithTuplesFirst) {
  const auto out = timed({{7, "a"}, {5, "b"}, {1, "a5"}, {5, "a"}, {2, "b5"}, {4, ""}, {5, ""}})
                       .end()
                       .verify(processing<Echo>());
  EXPECT_THAT(out.tuples(5), ElementsAre("a5#1", "b5#1"));
  EXPECT_THAT(out.tuples(6), ElementsAre("b#2", "a#2", "a@5", "b@5"));
  EXPECT_THAT(out.tuples(7), ElementsAre("a#3"));
}

TEST(Process, InArrivalOrderWaitsForNothingAndTakesLateTuples) {
  const auto out = timed({{7, "a9"}, {1, "a"}, {8, ""}, {2, "a3"}, {9, ""}})
                       .verify(processing<Echo>({.arrivalOrder = true}));
  EXPECT_THAT(out.tuples(), ElementsAre("a9#1", "a#2", "a3#3", "a@3", "a@9"));
  EXPECT_EQ(out.report.late(), 0);
  // The timer was overdue, and its result must not be late for that.
  EXPECT_EQ(out.entries[3].time, atSecond(8) + tick);
}

TEST(Process, SendsLateTuplesToAnOutputOfTheirOwn) {
  const auto script = timed({{5, "a"}, {5, ""}, {5, "b"}, {6, "c"}, {1, "d"}}).end();
  const auto out =
      script.verify([](const Stream<string>& in) { return processing<Echo>()(in).late(); });
  EXPECT_THAT(out.tuples(), ElementsAre("b", "d"));
  EXPECT_EQ(out.report.late(), 2);
}

TEST(Process, HasOneTimerForEachTimeAndCanCancelAny) {
  const auto out = timed({{1, "a9"},
                          {1, "a7"},
                          {1, "a8"},
                          {1, "a8"},
                          {1, "a-7"},
                          {1, "b6"},
                          {1, "b!"},
                          {1, "b"},
                          {1, ""}})
                       .end()
                       .verify(processing<Echo>());
  EXPECT_EQ(out.tuples(8).back(), "b#1");
  EXPECT_THAT(out.tuples(9), ElementsAre("a@8", "a@9"));
}

TEST(Process, ForgetsAKeyByTheWatermarkOnceItHasNoTimer) {
  const auto out = timed({{1, "a"}, {2, "b30"}, {11, "a"}, {22, "a"}, {23, "c!"}, {40, ""}})
                       .verify(processing<Echo>({.expiry = 10s}));
  EXPECT_THAT(out.tuples(), ElementsAre("a#1", "b30#1", "a#2", "a expires", "a#1", "c!#1", "b@30",
                                        "b expires", "a expires"));
}

TEST(Process, ForgetsAKeyByTheClockWithoutEventTime) {
  const auto out = Script<string>()
                       .tuple("a")
                       .advanceClock(9s)
                       .tuple("a")
                       .advanceClock(9s)
                       .advanceClock(1s)
                       .tuple("a")
                       .verify(processing<Echo>({.expiry = 10s}));
  EXPECT_THAT(out.tuples(), ElementsAre("a#1", "a#2", "a expires", "a#1"));
  EXPECT_THAT(out.tuples(4), ElementsAre("a expires"));
}

/// Sends what it has collected 5 s after the first of it.
struct Batches : KeyedProcess<string, string, string> {
  static void onTuple(const string& tuple, Context& key) {
    if (key.state().empty()) key.setClockTimer(5s);
    key.state() += tuple;
  }
  static void onClockTimer(Context& key) { key.submit(std::exchange(key.state(), {})); }
};

TEST(Process, FiresClockTimersInOrderAndAtTheEnd) {
  const auto out = Script<string>()
                       .tuple("b1")
                       .advanceClock(1s)
                       .tuple("a1")
                       .tuple("b2")
                       .advanceClock(5s)
                       .tuple("a2")
                       .end()
                       .verify(processing<Batches>());
  EXPECT_THAT(out.tuples(4), ElementsAre("b1b2", "a1"));
  EXPECT_THAT(out.tuples(6), ElementsAre("a2"));
}

template <bool Stops>
struct Heartbeat : KeyedProcess<string, int, string> {
  static void onTuple(const string& tuple, Context& key) {
    if (tuple == "a") key.setTimer(key.time());
  }
  static void onTimer(Context& key) {
    if (Stops) key.submit(secondsOf(key.time()));
    if (!Stops || !key.inputEnded()) key.setTimer(key.time() + 2s);
  }
};

TEST(Process, TellsATimerThatRepeatsWhenToStop) {
  const auto script = timed({{1, "a"}, {6, "b"}}).end();
  EXPECT_THAT(script.verify(processing<Heartbeat<true>>()).tuples(),
              ElementsAre("1", "3", "5", "7"));
  EXPECT_THAT(messageOf<OperatorError>([&] { script.run(processing<Heartbeat<false>>()); }),
              HasSubstr("set none if inputEnded()"));
}

TEST(Process, StopsATimerThatSetsItsOwnTimeAgain) {
  struct Stuck : KeyedProcess<string, int, string> {
    static void onTuple(const string& /*tuple*/, Context& key) { key.setTimer(key.time()); }
    static void onTimer(Context& key) { key.setTimer(key.time()); }
  };
  EXPECT_THAT(messageOf<OperatorError>([] { timed({{1, "a"}, {5, ""}}).run(processing<Stuck>()); }),
              HasSubstr("for a time that has come"));
}

Timestamp lastDigits(const string& tuple) { return atSecond(std::stoi(tuple.substr(2))); }

/// Gives each tuple's key with its count so far. "a,7" has the time 7 s.
struct Counting : KeyedProcess<string, int, string> {
  static void onTuple(const string& /*tuple*/, Context& key) {
    key.submit(key.key() + std::to_string(++key.state()));
  }
};

TEST(Process, ExpiresTheKeysThatWereSavedBeforeItHadAnExpiry) {
  const TempDir dir;
  std::vector<string> tuples{"a,1", "b,2", "z,3"}, counts;
  for (const bool expires : {false, true}) {
    Job job;
    job.from(tuples)
        .eventTime(lastDigits)
        .keyBy(letter)
        .process(Counting(), {.expiry = expires ? std::optional(10s) : std::nullopt})
        .into(counts);
    job.run({.stateDirectory = dir.path("state"), .untilCaughtUp = !expires});
    tuples.insert(tuples.end(), {"b,8", "a,2000"});
  }
  EXPECT_THAT(counts, ElementsAre("a1", "b1", "z1", "b2", "a1"));
}

TEST(Process, NeverForgetsTheKeysOfATable) {
  Job job;
  std::vector<string> counts;
  job.from<string>({"a,1", "c,2", "a,200", "b,201", "c,202"})
      .eventTime(lastDigits)
      .keyBy(letter)
      .process(job.from<string>({"a", "b"}).keyBy(letter), Counting(), {.expiry = 10s})
      .into(counts);
  job.run();
  EXPECT_THAT(counts, ElementsAre("a1", "b1", "a2", "c1", "a3", "b2", "c1"));
}

TEST(Process, FiresItsLastTimersAlthoughALiveTableGoesOn) {
  Job job;
  std::vector<string> heard;
  job.from<string>({"a90"})
      .eventTime([](const string&) { return atSecond(1); })
      .keyBy(letter)
      .process(job.inlet<string>().keyBy(letter), Echo())
      .forEach([&](const string& result) {
        heard.push_back(result);
        if (heard.size() == 2) job.stop();
      });
  job.run();
  EXPECT_THAT(heard, ElementsAre("a90#1", "a@90"));
}

TEST(Process, RefusesATimerWithoutEventTime) {
  EXPECT_THAT(
      messageOf<OperatorError>([] { Script<string>().tuple("a5").run(processing<Echo>()); }),
      HasSubstr("a timer needs event time"));
}

struct Order {
  int id = 0;
  string item;
};
WEIR_FIELDS(Order, id, item);

/// Orders that are not paid within 10 s leave by the first port, and paid ones by the second.
struct Unpaid : KeyedProcess<std::int64_t, std::optional<Order>, string, Order> {
  static void onTuple(const Order& order, Context& key) {
    key.state() = order;
    key.setTimer(key.time() + 10s);
  }
  static void onTuple(std::int64_t /*payment*/, Context& key) {
    if (const std::optional<Order>& order = key.state()) key.submit<1>(*order);
    key.clear();
  }
  static void onTimer(Context& key) {
    key.submit(key.state().value_or(Order()).item);
    key.clear();
  }
};

TEST(Process, TakesTwoStreamsInOrderOfTimeWhicheverComesFirst) {
  Script<Order, std::int64_t> script;
  script.tupleAt<1>(atSecond(11), 1).tupleAt<1>(atSecond(13), 2).end<1>();
  script.tupleAt(atSecond(1), {1, "tea"}).tupleAt(atSecond(2), {2, "jam"}).end();
  const auto both = [](const Stream<Order>& orders, const Stream<std::int64_t>& payments) {
    return orders.keyBy(&Order::id).process(payments.keyBy(std::identity()), Unpaid());
  };
  EXPECT_THAT(script.verify(both).tuples(), ElementsAre("jam"));
  const auto paid =
      script.verify([&](const Stream<Order>& orders, const Stream<std::int64_t>& payments) {
        return both(orders, payments).output<1>().map(&Order::item);
      });
  EXPECT_THAT(paid.tuples(), ElementsAre("tea"));
}

template <class K>
struct Counts : KeyedProcess<K, int, std::pair<K, int>> {
  static void onTuple(const K& /*tuple*/, typename Counts::Context& key) {
    key.submit({key.key(), ++key.state()});
  }
};

TEST(Process, TellsKeysApartByValue) {
  using Key = std::tuple<std::optional<string>, double>;
  const string longText(300, 'x');
  Script<Key> script;
  for (const Key& key : std::vector<Key>{{"", 0.0},
                                         {std::nullopt, 0.0},
                                         {"", -0.0},
                                         {longText, NAN},
                                         {longText + "y", NAN},
                                         {longText, -NAN},
                                         {std::nullopt, 0.0}})
    script.tuple(key);
  const auto out = script
                       .verify([](const Stream<Key>& in) {
                         return in.keyBy(std::identity()).process(Counts<Key>());
                       })
                       .tuples();
  std::vector<int> counts;
  std::ranges::transform(out, std::back_inserter(counts), &std::pair<Key, int>::second);
  EXPECT_THAT(counts, ElementsAre(1, 1, 2, 1, 1, 2, 2));
  EXPECT_EQ(std::get<0>(out[5].first), longText);
}

}  // namespace
}  // namespace weir::test
