// Windows, triggers and aggregates. saved_operators_test.cc runs the built-in ones in a job.

#include <weir/testing/script.h>

#include "api.h"

namespace api {
namespace {

struct Range {
  static constexpr auto name = "range";
  static constexpr bool grows = false;
  struct State {
    int low = 1000, high = 0;
    friend WEIR_FIELDS(State, low, high);
  };
  void add(State& state, const int& value, weir::Arrival) const { merge(state, {value, value}); }
  void merge(State& state, const State& other) const {
    state = {std::min(state.low, other.low), std::max(state.high, other.high)};
  }
  int result(const State& state) const { return state.high - state.low; }
};
static_assert(weir::Aggregate<Range, int>);

struct EveryHundred : weir::Trigger<std::int64_t> {
  weir::TriggerResult onElement(const int& volume, weir::Timestamp, weir::Window,
                                Context& context) const {
    return weir::fireIf((context.state() += volume) >= 100);
  }
  void onFire(weir::Window, Context& context) const override { context.state() -= 100; }
  bool onCleanup(weir::Window, Context& context) const override { return context.state() > 0; }
  void clear(weir::Window, Context& context) const override { context.state() = 0; }
  bool canMerge() const override { return true; }
  void onMerge(weir::Window, std::span<const State> absorbed, Context& context) const override {
    for (const State volume : absorbed) context.state() += volume;
  }
  std::string describe() const override { return "every hundred"; }
};

struct Timers : weir::FlinkTrigger<weir::Stateless> {
  weir::TriggerResult onElement(const auto&, weir::Timestamp, weir::Window window,
                                weir::TriggerContext<State>& context) const {
    if (context.watermark() < window.last()) context.setEventTimer(window.last());
    context.setProcessingTimer(context.now() + 1s);
    return weir::TriggerResult::Continue;
  }
  weir::TriggerResult onEventTime(weir::Timestamp, weir::Window, Context&) const override {
    return weir::TriggerResult::FireAndPurge;
  }
  weir::TriggerResult onProcessingTime(weir::Timestamp, weir::Window, Context&) const override {
    return weir::TriggerResult::Fire;
  }
  void clear(weir::Window window, Context& context) const override {
    context.deleteEventTimer(window.last());
    context.deleteProcessingTimer(context.now() + 1s);
  }
};

struct Wrapped : weir::CompositeTrigger<int, Timers> {
  Wrapped() : CompositeTrigger(Timers()) {}
  bool listens(std::size_t, weir::Window, Context& context) const override {
    return ++context.state().own > 0;
  }
  weir::TriggerResult decide(Votes votes, weir::Window, Context&) const override {
    return votes[0];
  }
};

TEST(Api, OwnTriggerAndAggregateUnderAScript) {
  weir::Script<int> script;
  script.tupleAt(at(1), 60).tupleAt(at(2), 50).tupleAt(at(3), 5).advanceClock(1s);
  script.watermark(at(60)).end();
  const auto out = script.verify([](const weir::Stream<int>& in) {
    return in.window(weir::tumbling(1min)).trigger(EveryHundred()).punctuate().aggregate(Range());
  });
  const std::vector<weir::WindowResult<weir::NoKey, int>> results = out.tuples();
  ASSERT_EQ(results.size(), 2U);
  EXPECT_EQ(results[0].window, (weir::Window{.start = at(0), .end = at(60)}));
  EXPECT_EQ(results[0].value, 10);
  EXPECT_EQ(results[0].timing, weir::Timing::Early);
  EXPECT_EQ(results[1].value, 55);
  EXPECT_EQ(results[1].firing, 1);
  EXPECT_TRUE(results[1].isFinal);
  EXPECT_EQ(out.tuples(4).size(), 1U);
  EXPECT_EQ(out.entries.front().step, 1U);
  EXPECT_EQ(out.entries.front().time, at(60) - weir::tick);
  EXPECT_TRUE(out.entries.front().tuple);
  EXPECT_EQ(out.entries.back().punctuation, weir::Punctuation::FinalMarker);
  EXPECT_EQ(out.report.late(), 0);
  static_assert(std::is_base_of_v<weir::Error, weir::ScriptMismatch>);
}

TEST(Api, PolicyWindowUnderAScript) {
  weir::Script<int, int> script;
  script.tuple(1).tuple<1>(2).windowMarker<1>().tuple(3).end().end<1>();
  const weir::Transcript<weir::PolicyResult<int, int>> out =
      script.run([](const weir::Stream<int>& a, const weir::Stream<int>& b) {
        const auto keyed = a.merge(b).keyBy([](int n) { return n % 2; });
        named(keyed.window(weir::tumbling(weir::Count(2))).aggregateEvictedPartitions());
        return keyed.window(weir::sliding(weir::Count(2), weir::Count(1)))
            .aggregateIncompleteWindows()
            .partitionEviction(weir::partitionCount(2),
                               [](std::span<weir::EvictionCandidate<int>>) {})
            .punctuate()
            .flushOnFinal()
            .aggregate(Range());
      });
  using Result = weir::PolicyResult<int, int>;
  EXPECT_EQ(out.tuples(), (std::vector<Result>{{.key = 1, .value = 0}, {0, 0}, {1, 2}}));
}

TEST(Api, EventTimeWindowOnItsOwn) {
  weir::EventTimeWindow<int, int, std::int64_t> window =
      weir::eventTimeWindow<int>(weir::tumbling(10s), [](int n) { return n % 2; })
          .lateness(0s)
          .trigger(Wrapped())
          .evictor([](std::vector<weir::Element<int>>& elements,
                      weir::Window) { elements.erase(elements.begin()); },
                   weir::Evict::AfterResult)
          .aggregate(weir::sum());
  Sums sums;
  Ints late;
  window.onResult([&](const auto& result) { sums.push_back(result.value); });
  window.onLate([&](int n) { late.push_back(n); });
  window.registerSerializationHandler({.onResetToInitialStateEvent = [] {}});
  window.advanceClock(at(0));
  window.insert(1, at(1));
  window.insert(3, at(2));
  EXPECT_EQ(window.nextTimer(), at(1));

  weir::Checkpoint saved;
  window.drain();
  window.checkpoint(saved);
  window.resetToInitialState();
  window.reset(saved);
  window.advanceClock(at(1));
  window.advanceWatermark(at(10));
  window.insert(5, at(3));
  EXPECT_EQ(sums, (Sums{4, 3}));
  EXPECT_EQ(late, Ints{5});
  EXPECT_EQ(window.lateCount(), 1);
  EXPECT_EQ(window.watermark(), at(10));
}

TEST(Api, AssignersEvictorsAndAggregates) {
  const weir::TimeWindows windows = weir::sliding(10s, 5s, 1s);
  EXPECT_EQ(windows[windows.firstIndex(at(12))], (weir::Window{at(6), at(16)}));
  EXPECT_EQ(windows[windows.lastIndex(at(12))], (weir::Window{at(11), at(21)}));
  EXPECT_EQ(weir::tumbling(10s, 1s).sliceAt(at(12)).start, at(11));
  const weir::TimeWindows weeks = weir::calendarDays("UTC", 7, 4);
  EXPECT_EQ(weeks[weeks.firstIndex(at(400'000))].start, at(4 * 86'400));
  named(weir::sessions(5s), weir::sessions([](int n) { return n * 1s; }), weir::globalWindow(),
        weir::timeInterval(10s, {.creationPeriod = 5s, .intervalOffset = 1s, .discardAge = 5s}),
        weir::earlyAndLate(weir::CountTrigger(2), weir::EventTimeTrigger()), weir::Timing::OnTime,
        weir::toString(weir::Timing::Late), weir::Evict::BeforeResult);
  static_assert(weir::fires(weir::TriggerResult::Fire | weir::TriggerResult::Purge) &&
                weir::purges(weir::TriggerResult::Purge));

  const auto kept = [](const auto& evictor) {
    std::vector<weir::Element<int>> all{
        {.tuple = 1, .time = at(1), .arrival = 0}, {5, at(2), 1}, {6, at(9), 2}};
    evictor(all, weir::Window());
    return all.size();
  };
  EXPECT_EQ(kept(weir::CountEvictor(2)), 2U);
  EXPECT_EQ(kept(weir::TimeEvictor(5s)), 1U);
  EXPECT_EQ(kept(weir::DeltaEvictor(std::identity(), 3)), 2U);

  const auto top = weir::aggregateOf<int>(weir::max().as("top"));
  decltype(top)::State state{};
  named(state, weir::Group<int, int>{.key = 1, .count = 2, .value = 3});
}

struct Adder : weir::TumblingWindowSummarizer<int, std::string> {
  explicit Adder(int start) : total(start) {}
  void onOpenWindowEvent(const std::string&) override { total *= 10; }
  void onTupleInsertionEvent(const int& n) override { total += n; }
  void onCloseWindowEvent() override { total = -total; }
  int total;
};

TEST(Api, PolicyWindowsOnTheirOwn) {
  using Window = weir::PolicyWindow<int, std::string>;
  std::string heard;
  const auto note = [&](char event) { return [&, event](const auto&...) { heard += event; }; };

  Window sliding(weir::sliding(weir::Count(1)), weir::partitionCount(1));
  sliding.beforeTupleInsertionEvent(note('i'));
  sliding.afterTupleInsertionEvent(note('I'));
  sliding.beforeTupleEvictionEvent(note('e'));
  sliding.afterTupleEvictionEvent(note('E'));
  sliding.onWindowInitialFullEvent(note('F'));
  sliding.onWindowTriggerEvent(note('T'));
  sliding.onWindowPartitionEvictionSelection(
      [](std::span<weir::EvictionCandidate<std::string>> all) {
        for (auto& each : all) each.evict = each.key == "a" && each.size == 1;
      });
  std::string evicted;
  sliding.onWindowPartitionEviction(
      [&](std::span<const Window::Partition> all) { evicted = all.front().key; });
  sliding.insert(1, "a");
  sliding.insert(2, "a");
  EXPECT_EQ(std::exchange(heard, ""), "iIFTeEiIT");
  sliding.insert(3, "b");
  EXPECT_EQ(evicted, "a");
  EXPECT_EQ(sliding.tuples("b").front(), 3);
  sliding.forEachPartition([](const weir::WindowPartition<int, std::string>& partition) {
    EXPECT_EQ(partition.tuples.size(), 1U);
    EXPECT_EQ(partition.summarizer, nullptr);
  });

  heard.clear();
  Window marked(weir::tumbling(weir::Punct()));
  marked.registerWindowSummarizer<Adder>(4);
  marked.beforeWindowFlushEvent([&](const Window::Partition& partition) {
    heard += std::to_string(partition.summary<Adder>().total);
  });
  marked.afterWindowFlushEvent(note('!'));
  marked.onEmptyWindowPunctEvent(note('0'));
  marked.punctuate();
  marked.insert(2, "a");
  marked.punctuate();
  EXPECT_EQ(std::exchange(heard, ""), "0-42!");

  Window panes(weir::timeInterval(10s));
  panes.onWindowTriggerEvent([&](const Window::Partition& partition) {
    const weir::Pane& pane = *partition.pane;
    EXPECT_EQ(pane.interval.end, at(10));
    EXPECT_EQ(pane.timing(), weir::Timing::OnTime);
    heard += std::to_string(pane.index);
  });
  panes.beforeWindowCloseEvent(note('C'));
  EXPECT_TRUE(panes.insertAt(at(1), 1, "a"));
  panes.advanceWatermark(at(30));
  EXPECT_FALSE(panes.insertAt(at(2), 2, "a"));
  EXPECT_EQ(heard, "0C");

  Window timed(weir::tumbling(weir::Time(5s)));
  timed.advanceClock(at(1));
  EXPECT_EQ(timed.now(), at(1));
  EXPECT_EQ(timed.nextTimer(), at(6));
}

}  // namespace
}  // namespace api
