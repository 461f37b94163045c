#include "weir/window/detail/sliced_windows.h"

#include <gtest/gtest.h>

#include <map>
#include <random>

#include "weir/window/aggregates.h"

namespace weir {
namespace {

struct Sample {
  int id = 0, key = 0;
  std::int64_t time = 0;
};

struct Shape {
  std::int64_t size, slide, offset, lag;
};

/// The ids in each (window start, key), and the late ids.
struct Outcome {
  std::map<std::pair<std::int64_t, int>, std::vector<int>> windows;
  std::vector<int> late;
  bool operator==(const Outcome&) const = default;
};

/// The rules, a tuple and a window at a time.
Outcome model(const std::vector<Sample>& events, const Shape& shape) {
  Outcome outcome;
  std::int64_t watermark = INT64_MIN;
  for (const Sample& event : events) {
    bool taken = false;
    for (std::int64_t start = event.time - shape.size + 1; start <= event.time; ++start) {
      if ((start - shape.offset) % shape.slide != 0 || start + shape.size - 1 <= watermark)
        continue;
      outcome.windows[{start, event.key}].push_back(event.id);
      taken = true;
    }
    if (!taken && event.time <= watermark) outcome.late.push_back(event.id);
    watermark = std::max(watermark, event.time - shape.lag - 1);
  }
  return outcome;
}

/// Has no merge, so overlapping windows take the plain path.
struct PlainIds {
  using State = std::vector<int>;
  void add(State& state, const Sample& event) const { state.push_back(event.id); }
  State result(const State& state) const { return state; }
};

/// Does not say that it grows, so it goes through both stacks.
struct StackedIds : PlainIds {
  void merge(State& state, const State& other) const {
    const auto added = state.insert(state.end(), other.begin(), other.end());
    std::inplace_merge(state.begin(), added, state.end());
  }
};

struct Recorder {
  Outcome outcome;
  std::span<const Sample> batch;
  detail::ResultRank lastRank;

  void result(WindowResult<int, std::vector<int>>&& result, const detail::ResultRank& rank,
              Timestamp) {
    EXPECT_TRUE(std::exchange(lastRank, rank) < rank);
    const auto start = result.window.start.time_since_epoch().count();
    EXPECT_TRUE(outcome.windows.emplace(std::pair(start, result.key), result.value).second);
  }
  void late(std::size_t index) { outcome.late.push_back(batch[index].id); }
};

template <class Aggregate>
Outcome run(const std::vector<Sample>& events, const Shape& shape, const Aggregate& aggregate,
            std::size_t batchSize, std::size_t shares) {
  std::vector<Timestamp> times, watermarks{minTime};
  for (const Sample& event : events) {
    times.emplace_back(Duration(event.time));
    watermarks.push_back(std::max(watermarks.back(), times.back() - Duration(shape.lag + 1)));
  }
  const Timeline timeline{times.data(), watermarks.data(), minTime, watermarks.back()};
  Recorder out;
  for (std::size_t share = 0; share < shares; ++share) {
    detail::SlicedWindows<Sample, int Sample::*, Aggregate> windows(
        sliding(Duration(shape.size), Duration(shape.slide), Duration(shape.offset)), &Sample::key,
        aggregate, false);
    out.lastRank = {.major = INT64_MIN};
    for (std::size_t begin = 0; begin < events.size(); begin += batchSize) {
      const std::size_t end = std::min(begin + batchSize, events.size());
      out.batch = std::span(events).subspan(begin, end - begin);
      std::vector<std::uint64_t> hashes;
      std::vector<std::uint32_t> indexes;
      for (const Sample& event : out.batch) {
        if (detail::KeyShare::ownerOf(hashKey(event.key), shares) == share)
          indexes.push_back(static_cast<std::uint32_t>(hashes.size()));
        hashes.push_back(hashKey(event.key));
      }
      windows.insert(Batch<Sample>{out.batch, timeline.slice(begin, end, events.size())},
                     shares == 1 ? detail::OwnTuples() : detail::OwnTuples{indexes, hashes.data()},
                     out);
    }
    windows.insert(Batch<Sample>{.timeline = {.after = maxTime}}, {}, out);
  }
  std::sort(out.outcome.late.begin(), out.outcome.late.end());
  return out.outcome;
}

TEST(SlicedWindows, AgreeWithTheRulesOnRandomStreams) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    std::mt19937 random(seed);
    const auto upTo = [&](std::int64_t n) { return static_cast<std::int64_t>(random() % n); };
    const std::int64_t slide = 1 + upTo(9);
    const Shape shape{seed % 4 == 0 ? slide : 1 + upTo(30), slide, upTo(2 * slide - 1) - slide + 1,
                      upTo(3) == 0 ? 3000 : upTo(12)};
    const std::int64_t disorder = 1 + upTo(40), keys = 1 + upTo(6);
    std::vector<Sample> events;
    std::int64_t now = -100;
    for (int id = 0; id < 120; ++id) {
      now += upTo(25) == 0 ? upTo(600) : upTo(3);
      events.push_back({id, static_cast<int>(upTo(keys)), now - upTo(disorder)});
    }
    const Outcome expected = model(events, shape);
    const auto ids = aggregateOf<Sample>(collect(&Sample::id));
    ASSERT_EQ(run(events, shape, ids, 1 + upTo(50), 1), expected);
    ASSERT_EQ(run(events, shape, ids, 1000, 3), expected);
    ASSERT_EQ(run(events, shape, StackedIds(), 13, 2), expected);
    ASSERT_EQ(run(events, shape, StackedIds(), 13, 1), expected);
    ASSERT_EQ(run(events, shape, PlainIds(), 7, 1), expected);
    ASSERT_EQ(run(events, shape, PlainIds(), 7, 2), expected);
    ASSERT_EQ(run(events, shape, ids, 30, 3), expected);
  }
}

// Few keys are numbered. Many are hashed, and so are those of one shard among several.
// `PlainIds` shows any change in the order in which a key's tuples are added.
TEST(SlicedWindows, AgreeWithTheRulesAsKeysComeAndGo) {
  std::mt19937 random(7);
  std::vector<Sample> events(160'000);
  for (int id = 0; id < std::ssize(events); ++id) {
    const unsigned keys = id > 10'000 && id < 45'000 && id % 4 != 0 ? 100'000 : 50;
    events[id] = {id, static_cast<int>(random() % keys), id / 8'000 - id % 3};
  }
  const Shape tumbling{4, 4, 0, 1}, sliding{8, 4, 0, 1};
  const Outcome expected = model(events, tumbling);
  EXPECT_FALSE(expected.late.empty());
  EXPECT_TRUE(run(events, tumbling, PlainIds(), 500, 1) == expected);
  EXPECT_TRUE(run(events, tumbling, PlainIds(), 3000, 3) == expected);
  EXPECT_TRUE(run(events, sliding, StackedIds(), 3000, 2) == model(events, sliding));
}

}  // namespace
}  // namespace weir
