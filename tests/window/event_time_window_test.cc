#include "weir/window/event_time_window.h"

#include <gmock/gmock.h>

#include <cmath>
#include <random>
#include <set>

#include "support/errors.h"
#include "weir/window/aggregates.h"

namespace weir {
namespace {

using namespace std::chrono_literals;
using test::messageOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsNan;

struct Event {
  int id = 0;
  std::string key;
  Duration gap{};
};
WEIR_FIELDS(Event, id, key, gap);

Timestamp at(std::int64_t ticks) { return Timestamp(Duration(ticks)); }

template <class Windows>
auto resultsOf(Windows windows, unsigned seed) {
  std::vector<std::tuple<int, Window, std::string, std::vector<int>>> out;
  int id = 0;
  windows.onResult([&](const auto& r) { out.emplace_back(id, r.window, r.key, r.value); });
  windows.onLate(
      [&](const Event& e) { out.emplace_back(e.id, Window{}, "late", std::vector<int>{}); });
  std::mt19937 random(seed);
  const auto upTo = [&](int n) { return static_cast<int>(random() % n); };
  const int keys = 1 + upTo(8), disorder = 1 + upTo(60);
  for (int now = -200; id < 300; ++id, now += upTo(3)) {
    windows.insert({id, std::to_string(upTo(keys)), Duration(1 + upTo(12))},
                   at(now - upTo(disorder)));
    if (upTo(4) == 0) windows.advanceWatermark(at(now - upTo(40)));
  }
  windows.advanceWatermark(maxTime);
  return out;
}

struct IdsWithoutMerge {
  using State = std::vector<int>;
  void add(State& state, const Event& event) const { state.push_back(event.id); }
  State result(const State& state) const { return state; }
};

TEST(SessionWindows, AgreeWithTheTriggeredOnesEvenInOrder) {
  const auto windows = eventTimeWindow<Event>(sessions(&Event::gap), &Event::key);
  for (unsigned seed = 0; seed < 60; ++seed) {
    const auto plain = resultsOf(windows.aggregate(IdsWithoutMerge()), seed);
    ASSERT_EQ(resultsOf(windows.aggregate(collect(&Event::id)), seed), plain) << seed;
    ASSERT_EQ(resultsOf(windows.lateness(0s).aggregate(collect(&Event::id)), seed), plain) << seed;
  }
}

TEST(TimerWheel, AgreesWithASortedSet) {
  struct Entry {
    Timestamp time;
    int id;
    auto operator<=>(const Entry&) const = default;
  };
  for (unsigned seed = 0; seed < 40; ++seed) {
    std::mt19937_64 random(seed);
    detail::TimerWheel<Entry> wheel;
    std::set<Entry> model;
    const auto span = [&] { return static_cast<std::int64_t>(random() >> (14 + random() % 50)); };
    Timestamp limit = at(-span());
    for (int id = 0; id < 600; ++id) {
      const Entry entry{id % 50 == 0 ? maxTime : limit + Duration(span() - span() / 8), id};
      wheel.push(entry);
      model.insert(entry);
      limit = id == 599 ? maxTime : limit + Duration(span() / 16);
      for (int most = id == 599 ? 600 : 2; most > 0 && !model.empty(); --most) {
        ASSERT_EQ(wheel.earliest(), model.begin()->time);
        ASSERT_EQ(wheel.peek(limit) != nullptr, model.begin()->time <= limit);
        if (model.begin()->time <= limit) {
          ASSERT_TRUE(wheel.pop() == model.extract(model.begin()).value());
        }
      }
    }
    EXPECT_EQ(wheel.peek(maxTime), nullptr);
  }
}

template <class Windows>
std::size_t bytesOf(Windows& windows) {
  Checkpoint checkpoint;
  windows.checkpoint(checkpoint);
  return checkpoint.bytes().size();
}

/// A key that counts its copies, to show what a window still holds.
struct Counted {
  int id = 0;
  std::shared_ptr<int> token;
};
WEIR_FIELDS(Counted, id);

TEST(Pitfall, StateDoesNotGrowWithKeysThatHaveGone) {
  const auto check = [](auto windows, int keys) {
    const auto token = std::make_shared<int>();
    int results = 0, mostLive = 0;
    std::size_t earlyBytes = 0;
    windows.onResult([&](const auto&) { ++results; });
    for (int i = 0; i < keys; ++i) {
      windows.insert({i, token}, Timestamp(i * 1s));
      mostLive = std::max(mostLive, i + 1 - results);
      windows.advanceWatermark(Timestamp(i * 1s) - tick);
      if (i == 100) earlyBytes = bytesOf(windows);
    }
    EXPECT_EQ(mostLive, 6);
    // The length of a key group that has several keys may take one more byte.
    EXPECT_LE(bytesOf(windows), earlyBytes + 3);
    EXPECT_LT(token.use_count(), 100);
  };
  const auto windows = eventTimeWindow<Counted>(sessions(5s), std::identity());
  check(windows.aggregate(count()), 1'000'000);
  check(windows.trigger(earlyAndLate(ContinuousEventTimeTrigger(1h + 1ms)))
            .lateness(0s)
            .aggregate(count()),
        3'000);
}

TEST(Pitfall, AValueThatHasLeftASlidingWindowHasNoEffect) {
  const auto over = [](int size, const auto& aggregate, const std::vector<double>& values) {
    auto windows = eventTimeWindow<double>(sliding(Duration(size), 1ns)).aggregate(aggregate);
    std::vector<double> results;
    windows.onResult([&](const auto& r) {
      if (r.window.start >= at(0)) results.push_back(r.value);
    });
    for (int i = 0; i < std::ssize(values); ++i) {
      windows.insert(values[i], at(i));
      windows.advanceWatermark(at(i));
    }
    return results;
  };
  EXPECT_THAT(over(2, sum(), {1e16, 1, 1, 1}), ElementsAre(1e16, 2, 2));
  EXPECT_THAT(over(2, sum(), {1, NAN, 2, 3}), ElementsAre(IsNan(), IsNan(), 5));
  EXPECT_EQ(over(3, populationStddev(), {0, 1, 1, 1}).back(), 0);
}

TEST(EmptyWindows, ComeAsTheWatermarkPassesAndHaveMissingValues) {
  auto windows = eventTimeWindow<int>(sliding(4ns, 2ns)).emitEmpty().aggregate(max());
  std::vector<std::optional<int>> values;
  windows.onResult([&](const auto& result) { values.push_back(result.value); });
  windows.advanceWatermark(at(-20));
  windows.insert(7, at(1));
  windows.advanceWatermark(at(7));
  EXPECT_THAT(values, ElementsAre(7, 7, std::nullopt, std::nullopt));
  windows.advanceWatermark(maxTime);
  EXPECT_EQ(values.size(), 4U);
}

TEST(Evictors, MayBeAnyFunctionAndDeltasMayBeTimesOrExtremes) {
  auto windows = eventTimeWindow<std::int64_t>(globalWindow())
                     .trigger(DeltaTrigger([](std::int64_t n) { return at(n); }, 1us))
                     .evictor([](auto& elements, Window) { elements.erase(elements.begin()); },
                              Evict::AfterResult)
                     .aggregate(collect());
  std::vector<std::vector<std::int64_t>> results;
  windows.onResult([&](const auto& result) { results.push_back(result.value); });
  for (const std::int64_t n : {0L, 1000L, INT64_MAX, INT64_MIN}) windows.insert(n, at(0));
  EXPECT_THAT(results, ElementsAre(ElementsAre(0, 1000, INT64_MAX),
                                   ElementsAre(1000, INT64_MAX, INT64_MIN)));
}

TEST(Evictors, RefuseNegativeSettings) {
  EXPECT_THROW(CountEvictor(-1), UsageError);
  EXPECT_THROW(TimeEvictor(-1s), UsageError);
  EXPECT_THROW(DeltaEvictor(&Event::id, -1), UsageError);
}

TEST(Listeners, CannotCallBackAndOneThatThrowsLeavesOnlyAReset) {
  auto windows = eventTimeWindow<int>(tumbling(10ns)).aggregate(sum());
  windows.insert(5, at(1));
  Checkpoint checkpoint;
  windows.checkpoint(checkpoint);
  windows.onResult([&](const auto&) { windows.insert(1, at(25)); });
  EXPECT_THAT(messageOf<UsageError>([&] { windows.advanceWatermark(at(9)); }),
              HasSubstr("its own listeners"));
  EXPECT_THAT(messageOf<UsageError>([&] { windows.insert(1, at(25)); }),
              HasSubstr("must be reset"));
  EXPECT_THROW(bytesOf(windows), UsageError);

  std::vector<std::int64_t> sums;
  windows.onResult([&](const auto& result) { sums.push_back(result.value); });
  windows.reset(checkpoint);
  windows.advanceWatermark(at(9));
  EXPECT_THAT(sums, ElementsAre(5));
  windows.onLate([&](int) { windows.resetToInitialState(); });
  EXPECT_THROW(windows.insert(1, at(1)), UsageError);
}

TEST(State, HasOneSerializationHandlerWhichFollowsTheWindow) {
  const auto builder = eventTimeWindow<int>(tumbling(10ns));
  auto windows = builder.aggregate(count()), plain = builder.aggregate(count());
  int beside = 7;
  Timestamp seen;
  windows.registerSerializationHandler({[&](Checkpoint& out) { out << beside; },
                                        [&](Checkpoint& in) {
                                          in >> beside;
                                          seen = windows.watermark();
                                        },
                                        [&] { beside = 0; }});
  EXPECT_THROW(windows.registerSerializationHandler({}), UsageError);
  windows.advanceWatermark(at(4));
  Checkpoint checkpoint;
  windows.checkpoint(checkpoint);
  windows.resetToInitialState();
  EXPECT_EQ(beside, 0);
  windows.reset(checkpoint);
  EXPECT_EQ(beside, 7);
  EXPECT_EQ(seen, at(4));
  checkpoint.rewind();
  EXPECT_THROW(plain.reset(checkpoint), StateError);
}

TEST(State, IsRefusedByOtherWindowsAndLeavesThemAsTheyWere) {
  auto tens = eventTimeWindow<Event>(tumbling(10s), &Event::key).aggregate(count());
  tens.insert({}, at(1));
  Checkpoint checkpoint;
  tens.checkpoint(checkpoint);

  auto twenties = eventTimeWindow<Event>(tumbling(20s), &Event::key).aggregate(count());
  EXPECT_EQ(messageOf<StateError>([&] { twenties.reset(checkpoint); }),
            "the checkpoint holds windows of 10s, not windows of 20s");

  auto byId = eventTimeWindow<Event>(tumbling(10s), &Event::id).aggregate(count());
  byId.insert({}, at(1));
  const std::size_t bytes = bytesOf(byId);
  checkpoint.rewind();
  EXPECT_EQ(messageOf<StateError>([&] { byId.reset(checkpoint); }),
            "expected keys of int32, but the checkpoint has string");
  EXPECT_EQ(bytesOf(byId), bytes);
}

TEST(State, CanGoBackToTheBeginning) {
  auto windows = eventTimeWindow<Event>(tumbling(10ns), &Event::key, &Event::id).aggregate(count());
  std::vector<std::int64_t> counts;
  windows.onResult([&](const auto& result) { counts.push_back(result.value); });
  windows.insert({}, at(25));
  windows.advanceWatermark(at(20));
  windows.resetToInitialState();
  windows.insert({}, at(1));
  windows.insert({}, at(2));
  windows.advanceWatermark(maxTime);
  EXPECT_THAT(counts, ElementsAre(2));
}

TEST(State, OfATypeWithoutFieldsIsAnErrorOnlyWhenSaved) {
  struct Unlisted {
    int value = 0;
  };
  auto windows = eventTimeWindow<Unlisted>(tumbling(1s)).aggregate(last());
  windows.insert({}, at(0));
  EXPECT_THAT(messageOf<UsageError>([&] { bytesOf(windows); }), HasSubstr("WEIR_FIELDS"));
}

TEST(Sessions, RefuseATupleWithNoGap) {
  auto windows =
      eventTimeWindow<Event>(sessions(&Event::gap), &Event::key).aggregate(collect(&Event::id));
  EXPECT_THROW(windows.insert({}, at(0)), DataError);
}

}  // namespace
}  // namespace weir
