// What IBM's recorded cases do not reach: other types, misuse, and state.

#include <gmock/gmock.h>

#include <cmath>
#include <cstdint>
#include <limits>
#include <random>
#include <vector>

#include "support/errors.h"
#include "window/policy/journal.h"

namespace weir::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

/// Whether `second` exceeds `first`.
template <class Value, class Threshold>
bool flushes(Value first, Value second, Threshold threshold) {
  PolicyWindow<Value> window(tumbling(Delta(std::identity(), threshold)));
  window.insert(first);
  window.insert(second);
  return window.tuples().size() == 1;
}

TEST(Delta, IsExactOnIntegersOfAnySize) {
  using Signed = std::numeric_limits<std::int64_t>;
  const std::uint64_t most = std::numeric_limits<std::uint64_t>::max(), zero = 0;
  EXPECT_TRUE(flushes(Signed::min(), Signed::max(), Signed::max()));
  EXPECT_FALSE(flushes(Signed::max(), Signed::min(), Signed::max()));
  EXPECT_TRUE(flushes(zero, most, most - 1));
  EXPECT_FALSE(flushes(zero, most, most));
  EXPECT_FALSE(flushes(most, zero, zero));
}

TEST(Delta, TakesFloatsAndTimes) {
  EXPECT_FALSE(flushes(1.0, 1.5, 0.5));
  EXPECT_TRUE(flushes(1.0, std::nextafter(1.5, 2), 0.5));
  EXPECT_FALSE(flushes(1.0, std::nan(""), 0.5));
  EXPECT_FALSE(flushes(at(1s), at(3s), 2s));
  EXPECT_TRUE(flushes(at(1s), at(3s) + tick, 2s));
  EXPECT_TRUE(flushes(minTime, maxTime, 2s));
}

TEST(Delta, EvictsWhatASearchOfTheWholeWindowWould) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    std::mt19937 random(seed);
    PolicyWindow<double> window(sliding(Delta(std::identity(), 10.0)));
    std::vector<double> model;
    for (unsigned i = 0; i < 300; ++i) {
      const double value = random() % 50 == 0 ? std::nan("") : double(i + random() % (1 + seed));
      std::erase_if(model, [&](double other) { return value - other > 10; });
      model.push_back(value);
      window.insert(value);
      ASSERT_THAT(window.tuples(), testing::Pointwise(testing::NanSensitiveDoubleEq(), model))
          << seed;
    }
  }
}

TEST(Policies, RefuseImpossibleSettings) {
  EXPECT_THROW(Count(-1), UsageError);
  EXPECT_THROW(Time(0s), UsageError);
  EXPECT_THROW(Delta(std::identity(), -1), UsageError);
  EXPECT_THROW(Delta(std::identity(), std::nan("")), UsageError);
  EXPECT_THROW(timeInterval(0s), UsageError);
  EXPECT_THROW(timeInterval(1s, {.creationPeriod = -1s}), UsageError);
  EXPECT_THROW(timeInterval(1s, {.intervalOffset = -1s}), UsageError);
  EXPECT_THROW(timeInterval(1s, {.discardAge = -1s}), UsageError);
  EXPECT_THROW(partitionCount(-1), UsageError);
  EXPECT_THROW(partitionAge(-1s), UsageError);
  EXPECT_THROW(IntWindow(timeInterval(1s), tupleCount(1)), UsageError);
}

TEST(PolicyWindow, TakesOneListenerAnEventAndOneSerializationHandler) {
  IntWindow window(tumbling(Count(1)));
  Journal journal(window);
  EXPECT_THAT(messageOf<UsageError>([&] { window.beforeWindowFlushEvent(journal.noting("x")); }),
              HasSubstr("beforeWindowFlushEvent"));
  window.registerSerializationHandler({});
  EXPECT_THROW(window.registerSerializationHandler({}), UsageError);
  window.insert(1);
  EXPECT_EQ(journal.take(), "flush 0[1]; ");
}

TEST(PolicyWindow, SaysWhatACallLacks) {
  IntWindow timed(sliding(Time(1s))), panes(timeInterval(1s)), filled(tumbling(Count(2)));
  EXPECT_THAT(messageOf<UsageError>([&] { timed.insert(1); }), HasSubstr("call advanceClock"));
  EXPECT_THAT(messageOf<UsageError>([&] { panes.insert(1); }), HasSubstr("call insertAt"));
  EXPECT_THROW(panes.insertAt(maxTime, 1), DataError);
  EXPECT_THROW(panes.tuples(), UsageError);
  EXPECT_THROW(timed.advanceWatermark(at(1s)), UsageError);
  EXPECT_THROW(timed.registerWindowSummarizer<Total>(), UsageError);
  filled.insert(1);
  EXPECT_THROW(filled.registerWindowSummarizer<Total>(), UsageError);
}

TEST(PolicyWindow, RefusesAChangeFromAListenerAndThenAllButAReset) {
  IntWindow window(sliding(Count(1), Count(2)));
  window.onWindowTriggerEvent([&](const auto&) { window.insert(0); });
  window.insert(1);
  const Checkpoint checkpoint = saved(window);
  EXPECT_THAT(messageOf<UsageError>([&] { window.insert(2); }), HasSubstr("its own listeners"));
  EXPECT_THAT(messageOf<UsageError>([&] { window.insert(3); }), HasSubstr("must be reset"));
  EXPECT_THROW(saved(window), UsageError);
  restore(window, checkpoint);
  EXPECT_THAT(window.tuples(), ElementsAre(1));
}

TEST(PolicyWindow, TimeIntervalDropsExactlyWhatIsTooOld) {
  IntWindow window(timeInterval(10s, {.discardAge = 2s}));
  window.advanceWatermark(at(5s));
  EXPECT_FALSE(window.insertAt(at(3s), 1));
  EXPECT_TRUE(window.insertAt(at(3s) + tick, 2));
  window.advanceWatermark(maxTime);
  EXPECT_FALSE(window.insertAt(maxTime - tick, 3));
  window.resetToInitialState();
  EXPECT_TRUE(window.insertAt(at(0s), 4));
}

// A listener to onWindowInitialFullEvent makes the window keep every key, as IBM's does.
TEST(PolicyWindow, ForgettingEmptiedKeysChangesNoFiring) {
  const auto firings = [](const auto& windows, unsigned seed, bool keepsKeys) {
    IntWindow window(windows, seed % 2 == 0 ? PartitionEviction{} : partitionCount(3));
    Journal journal(window);
    if (keepsKeys) window.onWindowInitialFullEvent([](const auto&) {});
    std::mt19937 random(seed);
    Timestamp now;
    for (int i = 0; i < 200; ++i) {
      window.advanceClock(now += 100ms * static_cast<int>(random() % 8));
      window.insert(i, static_cast<int>(random() % 5));
    }
    return journal.take();
  };
  for (unsigned seed = 0; seed < 20; ++seed) {
    const auto check = [&](const auto& windows) {
      const std::string expected = firings(windows, seed, true);
      EXPECT_THAT(expected, HasSubstr("trigger"));
      EXPECT_EQ(firings(windows, seed, false), expected) << seed;
    };
    check(sliding(Time(1s), Count(1 + seed % 3)));
    check(sliding(Time(1s), Time(700ms)));
  }
}

TEST(PolicyWindowState, IsRefusedByAnotherWindowWhichStaysAsItWas) {
  IntWindow original(tumbling(Count(3)));
  original.insert(1);
  IntWindow summarizing(tumbling(Count(3)));
  summarizing.registerWindowSummarizer<Total>();
  IntWindow longer(tumbling(Count(4))), slides(sliding(Count(3))), panes(timeInterval(3s));
  IntWindow limited(tumbling(Count(3)), tupleCount(9));
  PolicyWindow<int, std::string> otherKey(tumbling(Count(3)));
  longer.insert(2);
  for (StateHandler* other : std::initializer_list<StateHandler*>{&summarizing, &longer, &slides,
                                                                  &panes, &limited, &otherKey}) {
    EXPECT_THROW(restore(*other, saved(original)), StateError);
  }
  EXPECT_THAT(longer.tuples(), ElementsAre(2));
}

TEST(PolicyWindowState, ThatIsCutShortChangesNothing) {
  IntWindow window(sliding(Count(3)));
  window.insert(1, 1);
  window.insert(2, 2);
  const std::string bytes = saved(window).bytes();
  window.insert(3, 1);
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_THROW(restore(window, Checkpoint(bytes.substr(0, size))), StateError);
    EXPECT_THAT(window.tuples(1), ElementsAre(1, 3));
  }
}

TEST(PolicyWindowState, KeepsThePhaseOfTheTicksAndDrainStopsNone) {
  IntWindow first(tumbling(Time(10s))), second(tumbling(Time(10s)));
  first.advanceClock(at(3s));
  first.drain();
  EXPECT_EQ(first.nextTimer(), at(13s));
  restore(second, saved(first));
  second.advanceClock(at(47s));
  EXPECT_EQ(second.nextTimer(), at(53s));
}

TEST(PolicyWindowState, RestoredBeforeTheClockIsToldLosesNoTick) {
  const auto check = [](const auto& windows, const std::string& event) {
    IntWindow first(windows);
    first.advanceClock(at(3s));
    first.insert(7);
    for (const Duration woken : {13'000ms, 13'001ms, 47'000ms}) {
      IntWindow second(windows);
      Journal journal(second);
      restore(second, saved(first));
      EXPECT_EQ(second.nextTimer(), at(13s));
      second.advanceClock(at(woken));
      EXPECT_EQ(journal.take(), event);
      EXPECT_EQ(second.nextTimer(), at(woken < 23s ? 23s : 53s));
    }
  };
  check(tumbling(Time(10s)), "flush 0[7]; ");
  check(sliding(Count(2), Time(10s)), "trigger 0[7]; ");
}

TEST(PolicyWindowState, TicksWithinAPeriodIfTheClockHasGoneBack) {
  IntWindow first(tumbling(Time(10s))), second(tumbling(Time(10s)));
  first.advanceClock(at(103s));
  restore(second, saved(first));
  second.advanceClock(at(47s));
  EXPECT_EQ(second.nextTimer(), at(53s));
}

struct Place {
  std::string city;
  int floor = 0;
};
WEIR_FIELDS(Place, city, floor);

TEST(PolicyWindowState, KeepsTheOrderOfKeysThatHaveNone) {
  PolicyWindow<int, Place> first(tumbling(Punct())), second(tumbling(Punct()));
  std::vector<int> written, flushed;
  for (int i = 0; i < 100; ++i) first.insert(0, {"Oslo", written.emplace_back(i * 37 % 100)});
  restore(second, saved(first));
  second.beforeWindowFlushEvent([&](const auto& each) { flushed.push_back(each.key.floor); });
  second.punctuate();
  EXPECT_EQ(flushed, written);
}

TEST(PolicyWindowState, ThatCannotBeSavedIsAnErrorOnlyWhenItIs) {
  struct Unlisted {
    int value = 0;
  };
  struct Forgetful : TumblingWindowSummarizer<Unlisted> {
    void onTupleInsertionEvent(const Unlisted& /*tuple*/) override {}
  };
  PolicyWindow<Unlisted> stores(tumbling(Count(2))), summarizes(tumbling(Count(2)));
  summarizes.registerWindowSummarizer<Forgetful>();
  stores.insert({1});
  summarizes.insert({1});
  EXPECT_THAT(messageOf<UsageError>([&] { saved(stores); }), HasSubstr("WEIR_FIELDS"));
  EXPECT_THAT(messageOf<UsageError>([&] { saved(summarizes); }), HasSubstr("onCheckpointEvent"));
}

}  // namespace
}  // namespace weir::test
