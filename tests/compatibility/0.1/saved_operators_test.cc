// The state of windows, operators and sinks. The job was stopped after the fifth of nine events,
// and each expected value is worked out by hand from all nine.

#include <weir/io/compress_operators.h>
#include <weir/io/spl_readers.h>
#include <weir/io/spl_writers.h>
#include <weir/operators/key_filters.h>
#include <weir/operators/merging.h>
#include <weir/operators/pacing.h>

#include <array>
#include <atomic>
#include <numeric>
#include <set>
#include <thread>

#include "saved.h"

namespace saved {
namespace {

using namespace std::chrono_literals;

struct Event {
  int id = 0;
  std::string key;
  weir::Timestamp time;
  int rest = 0;
};
WEIR_FIELDS(Event, id, key, time, rest);

//   id    1  2  3   4   5  |   6  7   8   9
//   key   a  b  a   a   b  |   a  b   a   b
//   time  1  2  4  11  12  |  13  8  21  22
//   rest  1  2  3   0   1  |   2  3   0   1
Event eventOf(int id) {
  constexpr std::array times{1s, 2s, 4s, 11s, 12s, 13s, 8s, 21s, 22s};
  return {id, std::string(1, "abaababab"[id - 1]), weir::Timestamp(times.at(id - 1)), id % 4};
}

/// The wall clock stands at 0 for every event, and at 90 s for the end of the stream.
class Feed : public weir::Operator<weir::Inputs<>, weir::Outputs<Event>> {
 public:
  Feed(weir::Job& job, weir::ManualClock& clock, bool stops)
      : job_(job), clock_(clock), stops_(stops) {
    declareState(next_);
  }

  bool produce() override {
    for (; next_ <= (stops_ ? 5 : 9); ++next_, ++sent) submit(eventOf(next_));
    flush();
    setTimer(weir::Timestamp(90s));
    stops_ ? job_.stop() : clock_.advanceTo(weir::Timestamp(90s));
    return false;
  }

  void onTimer(weir::Timestamp) override {
    submit(weir::Punctuation::FinalMarker);
    flush();
    clock_.advance(10s);  // `Delay` holds the marker too.
  }

  int sent = 0;

 private:
  weir::Job& job_;
  weir::ManualClock& clock_;
  bool stops_;
  int next_ = 1;
};

enum class Side : std::int16_t { Buy, Sell };

struct SelfSaving {
  int number = 0;
  bool operator==(const SelfSaving&) const = default;
  friend weir::Checkpoint& operator<<(weir::Checkpoint& to, const SelfSaving& value) {
    return to << value.number;
  }
  friend weir::Checkpoint& operator>>(weir::Checkpoint& from, SelfSaving& value) {
    return from >> value.number;
  }
};

struct Tree {
  std::vector<Tree> children;
  bool operator==(const Tree&) const = default;
  friend WEIR_FIELDS(Tree, children);
};

using Values = std::tuple<bool, std::int8_t, std::uint16_t, std::int32_t, std::uint64_t, float,
                          double, Side, std::chrono::milliseconds, weir::Timestamp, std::string,
                          std::optional<int>, std::optional<int>, std::array<int, 2>, std::set<int>,
                          std::map<std::string, int>, Tree, weir::NoKey, SelfSaving>;

Values someValues() {
  return {true,
          -8,
          16,
          -32,
          UINT64_MAX,
          0.5F,
          -2.25,
          Side::Sell,
          7ms,
          weir::Timestamp(3s),
          "text",
          4,
          std::nullopt,
          {5, 6},
          {7, 8},
          {{"k", 9}},
          Tree{{Tree(), Tree()}},
          {},
          {10}};
}

struct Summer : weir::TumblingWindowSummarizer<int> {
  void onTupleInsertionEvent(const int& id) override { total += id; }
  void onCheckpointEvent(weir::Checkpoint& to) const override { to << total; }
  void onResetEvent(weir::Checkpoint& from) override { from >> total; }
  int total = 0;
};

/// Has values that only the first event sets, and windows of its own.
class Keeper : public weir::Operator<weir::Inputs<Event>, weir::Outputs<Line>> {
 public:
  Keeper() {
    summed_.registerWindowSummarizer<Summer>();
    summed_.beforeWindowFlushEvent([this](const auto& partition) {
      say("own summarizer", partition.template summary<Summer>().total);
    });
    stored_.onWindowTriggerEvent([this](const auto& partition) {
      say("own sliding", std::accumulate(partition.tuples.begin(), partition.tuples.end(), 0));
    });
    timed_.onResult([this](const auto& result) { say("own event time", result.value); });
    timed_.registerSerializationHandler(
        {.onCheckpointEvent = [this](weir::Checkpoint& to) { to << beside; },
         .onResetEvent = [this](weir::Checkpoint& from) { from >> beside; }});
    declareState(values);
    declareState(table);
    declareState(summed_);
    declareState(stored_);
    declareState(timed_);
  }

  void process(const Event& event, std::size_t) override {
    if (event.id == 1) {
      values = someValues();
      beside = 11;
    }
    table[event.key] += event.id;
    counter("events").add();
    summed_.insert(event.id);
    stored_.insert(event.id);
    timed_.insert(event, eventTime());
  }
  void onWatermark(weir::Timestamp time) override { timed_.advanceWatermark(time); }

  Values values;
  weir::KeyTable<std::string, int> table;
  int beside = 0;

 private:
  void say(const char* name, std::int64_t value) { submit(Line{name, "", std::to_string(value)}); }

  weir::PolicyWindow<int> summed_{weir::tumbling(weir::Count(3))};
  weir::PolicyWindow<int> stored_{weir::sliding(weir::Count(4), weir::Count(3))};
  weir::EventTimeWindow<Event, weir::NoKey, std::int64_t> timed_ =
      weir::eventTimeWindow<Event>(weir::tumbling(10s)).aggregate(weir::sum(&Event::id));
};

/// It cannot merge, so a window that slides keeps its tuples.
struct Digits {
  using State = int;
  void add(State& state, const Event& event) const { state = state * 10 + event.id; }
  int result(const State& state) const { return state; }
};

template <class T>
std::string show(const T& value) {
  std::ostringstream text;
  if constexpr (requires { text << value; }) {
    text << value;
  } else if constexpr (requires { value.has_value(); }) {
    text << *value;
  } else if constexpr (requires { value.begin(); }) {
    for (const auto& element : value) text << '<' << show(element) << '>';
  } else if constexpr (requires { value.count; }) {
    text << value.key << ',' << value.count << ',' << value.value;
  } else if constexpr (!std::is_empty_v<T>) {
    std::apply([&](const auto&... parts) { ((text << show(parts) << ';'), ...); }, value);
  }
  return text.str();
}

/// The branches of the job, each with what it must give.
class Branches {
 public:
  explicit Branches(weir::Job& job) : sink_(job.add<weir::FileSink<Line>>("lines", lineFile())) {}

  template <class T>
  void add(const std::string& name, const weir::Stream<T>& stream, const std::string& answer) {
    expected[name] = answer;
    const auto lineOf = [name](const T& tuple) -> Line {
      if constexpr (std::is_same_v<T, Event>) {
        return {name, "", show(tuple.id)};
      } else if constexpr (std::is_same_v<T, Line>) {
        return {name, tuple.key, tuple.text};
      } else {
        return {name, show(tuple.key), show(tuple.value)};
      }
    };
    write(stream.named(name).map(lineOf));
  }
  void write(const weir::Stream<Line>& lines) const { lines.to(sink_.in()); }

  std::map<std::string, std::string> expected;

 private:
  weir::OperatorRef<weir::FileSink<Line>> sink_;
};

using Events = weir::Stream<Event>;

Events between(const Events& events, int first, int last) {
  return events.filter([=](const Event& event) { return first <= event.id && event.id <= last; });
}

void addEventTimeWindows(const Events& events, Branches& to) {
  const auto keyed = events.keyBy(&Event::key);
  const auto sum = weir::sum(&Event::id);
  to.add("tumbling", keyed.window(weir::tumbling(10s)).aggregate(sum), "a:4 a:10 a:8 b:2 b:5 b:9");
  to.add("sliding", keyed.window(weir::sliding(20s, 10s)).aggregate(sum),
         "a:4 a:14 a:18 a:8 b:2 b:14 b:14 b:9");
  to.add("days", keyed.window(weir::calendarDays("UTC")).aggregate(sum), "a:22 b:23");
  to.add("empty", events.window(weir::tumbling(5s)).emitEmpty().aggregate(weir::count()),
         "3 0 3 0 2");
  to.add("sessions", keyed.window(weir::sessions(5s)).aggregate(sum), "a:4 a:10 a:8 b:2 b:12 b:9");
  to.add("stored sessions", keyed.window(weir::sessions(5s)).aggregate(Digits()),
         "a:13 a:46 a:8 b:2 b:57 b:9");
  to.add("lateness", keyed.window(weir::tumbling(10s)).lateness(5s).aggregate(sum),
         "a:4 a:10 a:8 b:2 b:9 b:5 b:9");

  const auto all = events.window(weir::tumbling(30s));
  to.add("count trigger",
         events.window(weir::globalWindow())
             .trigger(weir::flushOnCleanup(weir::purging(weir::CountTrigger(4))))
             .aggregate(sum),
         "10 26 9");
  to.add("delta trigger",
         all.trigger(weir::allOf(weir::CountTrigger(2), weir::DeltaTrigger(&Event::id, 2)))
             .aggregate(sum),
         "10 28");
  to.add("event timers",
         all.trigger(weir::earlyAndLate(weir::ContinuousEventTimeTrigger(10s))).aggregate(sum),
         "10 36 45");
  to.add(
      "clock timers",
      events.window(weir::globalWindow())
          .trigger(weir::anyOf(weir::ContinuousProcessingTimeTrigger(1min), weir::NeverTrigger()))
          .aggregate(sum),
      "45");
  to.add("evictor",
         all.trigger(weir::CountTrigger(3)).evictor(weir::CountEvictor(4)).aggregate(sum),
         "6 18 30");

  // Large enough for a file of its own. Each key has the events 1 and 6.
  const auto copies = [](const Event& event) {
    std::vector<Event> each(event.id % 5 == 1 ? 3400 : 0, event);
    for (int key = 0; Event & copy : each) copy.rest = key++;
    return each;
  };
  const auto sums =
      events.flatMap(copies).keyBy(&Event::rest).window(weir::tumbling(30s)).aggregate(sum);
  const auto sevens = sums.named("many keys").map([](const auto& result) {
    return Event{.id = result.value == 7 ? 1 : 0};
  });
  to.add("sevens", sevens.window(weir::tumbling(30s)).aggregate(sum), "3400");
}

template <class Windows>
auto everyAggregate(const Windows& windows) {
  constexpr auto id = &Event::id, rest = &Event::rest;
  const auto half = [](const Event& event) { return std::optional(event.id / 2.0); };
  return windows.aggregate(
      weir::count(), weir::countIf(rest), weir::sum(rest), weir::sum(half), weir::min(rest),
      weir::max(rest), weir::mean(id), weir::stddev(id), weir::populationStddev(id),
      weir::first(id), weir::last(id), weir::argMin(rest, id), weir::argMax(rest, id),
      weir::collectArgMin(rest, id), weir::collectArgMax(rest, id), weir::minCount(rest),
      weir::maxCount(rest), weir::countDistinct(rest), weir::collectDistinct(rest),
      weir::countByDistinct(rest), weir::collect(id), weir::groupBy(&Event::key, weir::sum(id)));
}

void addAggregates(const Events& events, Branches& to) {
  const std::string answer =
      "9;7;13;22.5;0;3;5;2.73861;2.58199;1;9;4;3;<4><8>;<3><7>;2;2;4;<1><2><3><0>;<3><2><2><2>;"
      "<1><2><3><4><5><6><7><8><9>;<a,5,22><b,4,23>;";
  to.add("aggregates", everyAggregate(events.window(weir::tumbling(30s))), answer);
  to.add("sliding aggregates",
         everyAggregate(events.window(weir::sliding(weir::Count(9), weir::Count(9)))), answer);
}

void addPolicyWindows(const Events& events, Branches& to) {
  using weir::Count, weir::Delta, weir::Time;
  const auto keyed = events.keyBy(&Event::key);
  const auto sum = weir::sum(&Event::id);
  const auto threes = keyed.window(weir::tumbling(Count(3)));
  const auto pairs = keyed.window(weir::sliding(Count(2)));
  to.add("tumbling count", threes.aggregate(sum), "a:8 b:14");
  to.add("tumbling count, flushed",
         threes.flushOnFinal().partitionEviction(weir::partitionAge(1h)).aggregate(sum),
         "a:8 a:14 b:14 b:9");
  to.add("sliding count", pairs.aggregate(sum), "a:4 a:7 a:10 a:14 b:7 b:12 b:16");
  to.add("sliding count, limited", pairs.partitionEviction(weir::tupleCount(9)).aggregate(sum),
         "a:4 a:7 a:10 a:14 b:7 b:12 b:16");
  to.add("tumbling delta", events.window(weir::tumbling(Delta(&Event::id, 3))).aggregate(sum),
         "10 26");
  to.add("tumbling time", events.window(weir::tumbling(Time(1min))).aggregate(sum), "45");
  to.add("tumbling punct",
         events.punctuate([](const Event& event) { return event.id % 3 == 0; })
             .window(weir::tumbling(weir::Punct()))
             .aggregate(sum),
         "6 15 24");
  to.add("sliding time",
         events.window(weir::sliding(Time(1h), Delta(&Event::id, 2))).aggregate(Digits()),
         "123 123456");
  to.add("sliding delta",
         events.window(weir::sliding(Delta(&Event::id, 4), Time(1min))).aggregate(sum), "35");
  to.add("panes", events.window(weir::timeInterval(10s, {.discardAge = 10s})).aggregate(sum),
         "6 13 15 17");
}

void addOperators(weir::Job& job, const Events& events, Branches& to) {
  using weir::Count, weir::Inputs;
  using Field = int Event::*;
  using By = weir::Selectors<Event>;
  using Sort = weir::Sort<Event>;
  const std::string all = "1 2 3 4 5 6 7 8 9";
  const By down{weir::descending(&Event::id)};
  to.add("sort", events.through<Sort>("op", weir::tumbling(Count(3)), down), "3 2 1 6 5 4 9 8 7");
  to.add("sliding sort", events.through<Sort>("op", weir::sliding(Count(2)), By{&Event::id}), all);
  // With no `discardAge`, event 7 is dropped for being behind the watermark.
  to.add("pane sort",
         events.through<Sort>("op", weir::timeInterval(30s), down, By{},
                              weir::SortOptions{.minimumGap = 1s}),
         "9 8 6 5 4 3 2 1");
  to.add("dedupe by count",
         events.through<weir::DeDuplicate<Event, Count, Field>>("op", Count(9), &Event::rest),
         "1 2 3 4");
  to.add("dedupe by time",
         events.through<weir::DeDuplicate<Event, weir::Time, Field>>("op", weir::Time(1h),
                                                                     &Event::rest),
         "1 2 3 4");
  to.add("delay", events.through<weir::Delay<Event>>("op", 10s), all);
  to.add("throttle",
         events.through<weir::Throttle<Event>>("op", 1000.0, weir::ThrottleOptions{.period = 1h}),
         all);

  const auto feed = [&](const auto& op, const Events& first, const Events& second) {
    first.to(op.in());
    second.to(op.template in<1>());
    return job.stream(op.out());
  };
  const auto [a, b] = events.split([](const Event& event) { return event.key == "a"; });
  const auto both = [](const Event& left, const Event& right) {
    return Line{"", show(left.id), show(right.id)};
  };
  const auto combine = [both](Line& out, const Event& left, const Event& right) {
    out = both(left, right);
  };
  const weir::JoinSide<Event> side{.window = weir::sliding(Count(9)), .equality = {&Event::rest}};
  to.add("join", feed(job.add<weir::Join<Event, Event, Line>>("op", side, side, combine), a, b),
         "1:5 1:9 3:7 6:2");
  using Two = Inputs<Event, Event>;
  to.add("barrier", feed(job.add<weir::Barrier<Two, Line, decltype(both)>>("op", both), a, b),
         "1:2 3:5 4:7 6:9");
  to.add("pair", feed(job.add<weir::Pair<Two>>("op"), a, b), "1 2 3 5 4 7 6 9");
  to.add("dynamic filter",
         feed(job.add<weir::DynamicFilter<Two, Field>>("op", &Event::rest), between(events, 6, 9),
              between(events, 1, 2)),
         "6 9");
  to.add("gate",
         feed(job.add<weir::Gate<Event, Event, Field>>("op", 2U, &Event::id), between(events, 1, 4),
              between(events, 9, 9)),
         "1 2 3 4");
  to.add("switch",
         feed(job.add<weir::Switch<Event, Event, Field>>("op", false, &Event::id), events,
              between(events, 9, 9)),
         all);

  // A record's line end comes with the next, so the parser is always within one.
  const auto piece = [](const Event& event) { return (event.id > 1 ? "\n" : "") + show(event.id); };
  const weir::SplReadOptions ids{.records = {.omit = {"key", "time", "rest"}}};
  to.add("parse",
         events.map(piece)
             .through<weir::Compress<std::string, std::string>>("compress", weir::CompressOptions{})
             .through<weir::Decompress<std::string, std::string>>("expand", weir::CompressOptions{})
             .through<weir::Parse<std::string, Event>>("op", ids),
         all);
}

void addSinks(weir::Job& job, const Events& events) {
  const auto ids = events.map(&Event::id);
  job.rename(ids.write(weir::csv("rolling-{}.csv").rolling({.rows = 3})), "rolling");
  job.rename(ids.write(weir::csv("ids.csv.gz")), "compressed");
  job.rename(ids.write(weir::csv("/dev/null")), "device");
  const weir::SplWriteOptions write{.records = {.omit = {"time", "rest"}}};
  events.through<weir::SplFileSink<Event>>("spl file",
                                           weir::SplFileOutput{.path = "spl.txt", .write = write});
  events.through<weir::SplFileSink<Event>>(
      "spl files",
      weir::SplFileOutput{
          .path = "spl-{id}.txt", .write = write, .closeMode = weir::CloseMode::Count, .limit = 3});
}

struct OperatorsJob {
  explicit OperatorsJob(bool stops) : feed(job.add<Feed>("feed", job, clock, stops)) {
    const Events events = job.stream(feed.out()).eventTime(&Event::time, {.jumpLimit = 100s});
    addEventTimeWindows(events, branches);
    addAggregates(events, branches);
    addPolicyWindows(events, branches);
    addOperators(job, events, branches);
    addSinks(job, events);
    events.to(keeper.in());
    branches.write(job.stream(keeper.out()));
    branches.expected.insert(
        {{"own summarizer", "6 15 24"}, {"own sliding", "6 18 30"}, {"own event time", "6 15 17"}});
  }

  weir::Report run(std::size_t threads) {
    return job.run(
        {.threads = threads, .clock = &clock, .stateDirectory = "state", .period = 999h});
  }

  weir::ManualClock clock;
  weir::Job job;
  weir::OperatorRef<Feed> feed;
  weir::OperatorRef<Keeper> keeper = job.add<Keeper>("keeper");
  Branches branches{job};
};

TEST(SavedState, OfOperatorsResumes) {
  for (const std::size_t threads : {1U, 3U}) {
    const Copy copy("operators", [] { OperatorsJob(true).run(2); });
    OperatorsJob resumed(false);
    const weir::Report report = resumed.run(threads);

    EXPECT_TRUE(report.resumed);
    EXPECT_EQ(resumed.feed->sent, 4);
    EXPECT_EQ(report["feed"].out.at(0), 9);
    EXPECT_EQ(report["keeper"].counters.at("events"), 9);
    auto branches = branchesOf("lines.txt");
    for (const auto& [name, answer] : resumed.branches.expected) {
      EXPECT_EQ(branches[name], answer) << name;
    }
    EXPECT_TRUE(resumed.keeper->values == someValues());
    EXPECT_EQ(resumed.keeper->table["a"], 22);
    EXPECT_EQ(resumed.keeper->beside, 11);

    EXPECT_EQ(contentOf("rolling-000000.csv"), "value\n1\n2\n3\n");
    EXPECT_EQ(contentOf("rolling-000001.csv"), "value\n4\n5\n6\n");
    EXPECT_EQ(contentOf("rolling-000002.csv"), "value\n7\n8\n9\n");
    EXPECT_EQ(contentOf("spl-1.txt"), "4,\"a\"\n5,\"b\"\n6,\"a\"\n");
    EXPECT_EQ(contentOf("spl.txt"),
              "1,\"a\"\n2,\"b\"\n3,\"a\"\n4,\"a\"\n5,\"b\"\n6,\"a\"\n7,\"b\"\n8,\"a\"\n9,\"b\"\n");
    weir::Job reader;
    std::vector<int> ids;
    reader.read(weir::csv<int>("ids.csv.gz")).into(ids);
    reader.run();
    EXPECT_EQ(ids, (std::vector{1, 2, 3, 4, 5, 6, 7, 8, 9}));
  }
}

/// Adds up what it gets.
class Adder : public weir::Operator<weir::Inputs<int>, weir::Outputs<>> {
 public:
  Adder() { declareState(total); }
  void process(const int& number, std::size_t) override {
    total += number;
    hasAdded = true;
  }

  int total = 0;
  std::atomic<bool> hasAdded = false;
};

TEST(SavedState, OfAnOperatorOutsideRegionsResumes) {
  const auto totalAfter = [](int number) {
    weir::Job job;
    const auto adder = job.add<Adder>("adder");
    const auto inlet = job.inlet<int>();
    inlet.autonomous().to(adder.in());
    job.checkpointEvery(adder, 999h);
    job.start({.stateDirectory = "state"});
    inlet.push(number);
    while (!adder->hasAdded) std::this_thread::yield();
    job.stop();
    job.wait();
    return adder->total;
  };
  const Copy copy("autonomous", [&] { totalAfter(3); });
  EXPECT_EQ(totalAfter(4), 7);
}

}  // namespace
}  // namespace saved
