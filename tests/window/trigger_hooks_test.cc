// onFire and onCleanup, the triggers that they make possible, and where Weir differs from Flink.
//
// In a script, "a3" is a tuple of key a at tick 3 (ids count from 1), "a3+5" one with a session gap
// of 5, "W9" a watermark, "T9" the wall clock, and "END" the end of the stream. In an outcome,
// "[1,2]" is a result, "[1,2]!" a final one, and F, C and M are calls of onFire, onCleanup and
// onMerge.

#include <gmock/gmock.h>

#include <sstream>

#include "weir/window/aggregates.h"
#include "weir/window/event_time_window.h"

namespace weir {
namespace {

using namespace std::chrono_literals;
using enum TriggerResult;

struct Element {
  int id = 0;
  char key = 0;
  Duration gap{};
};
WEIR_FIELDS(Element, id, key, gap);

using Windows = EventTimeWindow<Element, char, std::vector<int>>;

Timestamp at(const std::string& digits) { return Timestamp(Duration(std::stoll(digits))); }

/// Notes the window's calls of the hooks.
template <class Inner>
class Spy final : public CompositeTrigger<Stateless, Inner> {
  using Base = CompositeTrigger<Stateless, Inner>;

 public:
  using typename Base::Context, typename Base::State;
  Spy(Inner inner, std::string* log) : Base(std::move(inner)), log_(log) {}

  void onFire(Window window, Context& context) const override {
    *log_ += " F";
    Base::onFire(window, context);
  }
  bool onCleanup(Window window, Context& context) const override {
    *log_ += " C";
    return Base::onCleanup(window, context);
  }
  void onMerge(Window window, std::span<const State> absorbed, Context& context) const override {
    *log_ += " M";
    Base::onMerge(window, absorbed, context);
  }

 private:
  std::string* log_;
};

/// Plays a script, with a restore into a new window after each step, and with none.
std::string play(const std::function<Windows(std::string*)>& make, const std::string& script,
                 bool withTiming = false) {
  std::array<std::string, 2> outcomes;
  for (const bool restore : {false, true}) {
    std::string log, &outcome = outcomes[restore];
    Windows windows = make(&log);
    std::istringstream words(script);
    int id = 0;
    Timestamp now;
    for (std::string word; words >> word; log.clear()) {
      windows.onResult([&](const Windows::Result& result) {
        log += " ";
        for (const int each : result.value)
          log += (log.back() == ' ' ? "[" : ",") + std::to_string(each);
        log += result.isFinal ? "]!" : "]";
        if (withTiming) log += " " + std::string(toString(result.timing));
      });
      if (word[0] == 'T') now = at(word.substr(1));
      windows.advanceClock(now);
      if (word == "END" || word[0] == 'W') {
        windows.advanceWatermark(word == "END" ? maxTime : at(word.substr(1)));
      } else if (word[0] != 'T') {
        const std::size_t plus = word.find('+');
        const Duration gap(plus == std::string::npos ? 0 : std::stoi(word.substr(plus)));
        windows.insert({++id, word[0], gap}, at(word.substr(1)));
      }
      if (!log.empty()) ((outcome += outcome.empty() ? "" : "; ") += word + ":") += log;
      if (!restore) continue;
      Checkpoint checkpoint;
      windows.checkpoint(checkpoint);
      windows = make(&log);
      windows.reset(checkpoint);
    }
  }
  EXPECT_EQ(outcomes[true], outcomes[false]) << "a restore changed the outcome";
  return outcomes[false];
}

template <class Assigner, class Trigger>
auto windowsOf(const Assigner& assigner, Duration lateness, const Trigger& trigger) {
  return [=](std::string*) {
    return eventTimeWindow<Element>(assigner, &Element::key)
        .lateness(lateness)
        .trigger(trigger)
        .aggregate(collect(&Element::id));
  };
}

template <class Assigner, class Trigger>
auto spied(const Assigner& assigner, Duration lateness, const Trigger& trigger) {
  return [=](std::string* log) { return windowsOf(assigner, lateness, Spy(trigger, log))(log); };
}

template <class Inner>
struct Always final : CompositeTrigger<Stateless, Inner> {
  explicit Always(Inner inner) : Always::CompositeTrigger(std::move(inner)) {}
  bool onCleanup(Window window, typename Always::Context& context) const override {
    Always::CompositeTrigger::onCleanup(window, context);
    return true;
  }
};

/// Overrides neither hook.
struct AtLeastTwo : Trigger<int> {
  TriggerResult onElement(const Element&, Timestamp, Window, Context& context) const {
    return fireIf(++context.state() >= 2);
  }
  void clear(Window, Context& context) const override { context.state() = 0; }
};

template <class Base>
struct EarlyTwo final : Base {
  using Context = TriggerContext<int>;
  TriggerResult onElement(const Element&, Timestamp, Window window, Context& context) const {
    context.setEventTimer(window.last());
    return fireIf(++context.state() >= 2);
  }
  TriggerResult onEventTime(Timestamp time, Window window, Context&) const override {
    return fireIf(time == window.last());
  }
  void clear(Window window, Context& context) const override {
    context.state() = 0;
    context.deleteEventTimer(window.last());
  }
};

struct DropTwo final : Trigger<int> {
  TriggerResult onElement(const Element&, Timestamp, Window, Context& context) const {
    return ++context.state() == 2 ? Purge : fireIf(context.state() == 3);
  }
  void clear(Window, Context& context) const override { context.state() = 0; }
};

struct DelayedByFive final : Trigger<std::vector<Timestamp>> {
  TriggerResult onElement(const Element&, Timestamp time, Window, Context& context) const {
    context.setEventTimer(context.state().emplace_back(time + 5ns));
    return Continue;
  }
  TriggerResult onEventTime(Timestamp time, Window, Context& context) const override {
    return fireIf(std::count(context.state().begin(), context.state().end(), time) > 0);
  }
  void clear(Window, Context&) const override {}
};

/// Would count the tuples of all windows together, where no checkpoint sees them.
struct CountsInAMember final : Trigger<> {
  int seen = 0;
  TriggerResult onElement(const Element&, Timestamp, Window, Context&) {
    return fireIf(++seen > 1);
  }
  void clear(Window, Context&) const override {}
};
static_assert(detail::HasHooks<DropTwo, Element> && !detail::HasHooks<DropTwo, std::string> &&
              !detail::HasHooks<CountsInAMember, Element>);

const TimeWindows tens = tumbling(10ns);

TEST(Hooks, KeepThePartialCountWindow) {
  EXPECT_EQ(
      play(spied(globalWindow(), 0ns, flushOnCleanup(purging(CountTrigger(2)))), "a1 a2 a3 END"),
      "a2: [1,2] F; END: C [3]! F");
}

TEST(Hooks, CleanupWaitsForLateness) {
  EXPECT_EQ(play(spied(tens, 5ns, flushOnCleanup(CountTrigger(2))), "a1 a2 a3 W9 W14 END"),
            "a2: [1,2] F; W14: C [1,2,3]! F");
}

TEST(Hooks, NothingNewGivesNoFinalResult) {
  EXPECT_EQ(play(spied(tens, 0ns, flushOnCleanup(EventTimeTrigger())), "a1 W9 END"), "W9: [1] F C");
}

TEST(Hooks, RepeatsAreNotSuppressed) {
  EXPECT_EQ(play(spied(tens, 0ns, Always(EventTimeTrigger())), "a1 W9 END"), "W9: [1] F C [1]! F");
}

TEST(Hooks, AnEmptyWindowHasNoResultAndNoOnFire) {
  EXPECT_EQ(
      play(spied(tens, 5ns, Always(purging(ContinuousEventTimeTrigger(4ns)))), "a1 W9 W14 END"),
      "W9: [1] F; W14: C");
}

TEST(Hooks, OnFireClearsByDefault) {
  EXPECT_EQ(play(spied(globalWindow(), 0ns, AtLeastTwo()), "a1 a2 a3 a4 END"),
            "a2: [1,2] F; a4: [1,2,3,4] F; END: C");
}

TEST(Hooks, TheDefaultDeletesTimersButNotTheCleanup) {
  EXPECT_EQ(play(spied(tens, 5ns, EarlyTwo<Trigger<int>>()), "a1 a2 W9 W14 END"),
            "a2: [1,2] F; W14: C");
  EXPECT_EQ(play(spied(tens, 0ns, EarlyTwo<Trigger<int>>()), "a1 a2 W9 END"),
            "a2: [1,2] F; W9: [1,2] F C");
}

TEST(Hooks, AFlinkTriggerKeepsItsStateAndTimers) {
  EXPECT_EQ(play(windowsOf(tens, 5ns, EarlyTwo<FlinkTrigger<int>>()), "a1 a2 a3 W9 W14 END"),
            "a2: [1,2]; a3: [1,2,3]; W9: [1,2,3]");
}

TEST(Hooks, PurgingKeepsTriggerState) {
  EXPECT_EQ(play(spied(tens, 0ns, DropTwo()), "a1 a2 a3 END"), "a3: [3] F; END: C");
}

TEST(Hooks, AMergedSessionHasOneCleanup) {
  EXPECT_EQ(play(spied(sessions(5ns), 0ns, flushOnCleanup(CountTrigger(9))), "a0 a10 a5 W14 END"),
            "a5: M; W14: C [1,2,3]! F");
}

TEST(Hooks, TimersLeftAtCleanupAreDropped) {
  EXPECT_EQ(play(spied(tens, 0ns, DelayedByFive()), "a1 a8 W20 END"), "W20: [1,2] F C");
}

TEST(Hooks, ASkippedWindowGetsNoCall) {
  EXPECT_EQ(play(spied(tens, 0ns, DropTwo()), "W9 a1 END"), "");
}

TEST(Combinators, AChildCannotDeleteAnothersTimer) {
  EXPECT_EQ(play(windowsOf(tens, 5ns, anyOf(CountTrigger(2), EventTimeTrigger())), "a1 a2 W9"),
            "a2: [1,2]; W9: [1,2]");
  EXPECT_EQ(
      play(windowsOf(tens, 5ns, anyOf(EarlyTwo<Trigger<int>>(), EventTimeTrigger())), "a1 a2 W9"),
      "a2: [1,2]; W9: [1,2]");
}

TEST(Combinators, AChildResetsWhenASiblingFiresTheWindow) {
  EXPECT_EQ(play(windowsOf(globalWindow(), 0ns, anyOf(CountTrigger(3), DelayedByFive())),
                 "a1 a20 W6 a20 a21 a22"),
            "W6: [1,2]; a22: [1,2,3,4,5]");
}

TEST(Combinators, AChildDoesNotResetOnAVoteThatFiresNothing) {
  const auto both = windowsOf(tens, 50ns, allOf(CountTrigger(2), purging(EventTimeTrigger())));
  EXPECT_EQ(play(both, "a1 a2 a3 W9 a4 a5"), "W9: [1,2,3]; a5: [4,5]");
  EXPECT_EQ(play(both, "a1 W9 a2"), "a2: [1,2]");
}

TEST(Combinators, EarlyAndLateFiringsSayWhichTheyAre) {
  EXPECT_EQ(play(windowsOf(tens, 9ns, earlyAndLate(CountTrigger(2), CountTrigger(3))),
                 "a1 a2 a3 W9 a4 a5 a6 a7 END", true),
            "a2: [1,2] early; W9: [1,2,3] on time; a6: [1,2,3,4,5,6] late");
  EXPECT_EQ(
      play(windowsOf(sessions(5ns), 9ns, earlyAndLate(NeverTrigger())), "a0 W4 a0 a3 W7", true),
      "W4: [1] on time; a0: [1,2] late; W7: [1,2,3] on time");
}

TEST(ProcessingTime, FiresOnTheWallClockUntilTheWindowIsComplete) {
  EXPECT_EQ(play(windowsOf(tens, 9ns, earlyAndLate(ContinuousProcessingTimeTrigger(100ns))),
                 "T30 a1 T99 T100 a2 T450 T499 W9 T500", true),
            "T100: [1] early; T450: [1,2] early; W9: [1,2] on time");
}

TEST(ProcessingTime, TimersSurviveAMerge) {
  EXPECT_EQ(play(windowsOf(sessions(5ns), 0ns, ContinuousProcessingTimeTrigger(100ns)),
                 "a0 T50 a10 a5 T100 W14 T200"),
            "T100: [1,2,3]");
}

TEST(UnlikeFlink, TiedTimersRunInOrderOfArrivalAndMergedContentsKeepIt) {
  EXPECT_EQ(play(windowsOf(tens, 0ns, EventTimeTrigger()), "z1 a2 m3 a4 W9"), "W9: [1] [2,4] [3]");
  EXPECT_EQ(play(windowsOf(sessions(5ns), 0ns, EventTimeTrigger()), "a10 a0 a11 a5 END"),
            "END: [1,2,3,4]");
}

TEST(UnlikeFlink, AWindowEqualToAMergedSessionLosesNothing) {
  EXPECT_EQ(
      play(windowsOf(sessions(&Element::gap), 0ns, EventTimeTrigger()), "a0+5 a0+10 a0+10 END"),
      "END: [1,2,3]");
}

TEST(UnlikeFlink, AContinuousTriggerOnAGlobalWindowEnds) {
  EXPECT_EQ(play(windowsOf(globalWindow(), 0ns, ContinuousEventTimeTrigger(5ns)), "a1 END"),
            "END: [1] [1]");
}

TEST(UnlikeFlink, SumsOfTimesSaturate) {
  Windows windows = windowsOf(tens, Duration::max(), EventTimeTrigger())(nullptr);
  Windows gaps = windowsOf(sliding(1ns, 10ns), Duration::max(), EventTimeTrigger())(nullptr);
  std::vector<std::size_t> sizes;
  windows.onResult([&](const auto& result) { sizes.push_back(result.value.size()); });
  for (Windows* each : {&windows, &gaps}) {
    each->advanceWatermark(at("100"));
    each->insert({}, at("5"));
    each->insert({}, maxTime - tick);
    each->advanceWatermark(maxTime);
    EXPECT_EQ(each->lateCount(), 0);
  }
  EXPECT_THAT(sizes, testing::ElementsAre(1, 1));
}

}  // namespace
}  // namespace weir
