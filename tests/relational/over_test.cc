// Compares frames and the sort by time with loops over the sorted input.

#include "relational/support.h"

namespace weir::test::frames {
namespace {

constexpr int disorder = 3;

using Value = std::tuple<std::int64_t, int, int, std::int64_t, std::optional<int>>;
using Result = OverResult<Event, Value>;

Events sortedOnTime(const Events& rows) {
  Events sorted = onTime(rows, disorder);
  std::ranges::stable_sort(sorted, {}, &Event::second);
  return sorted;
}

/// `inFrame` takes the row, another of its key, and how many of the key's rows that is behind.
std::vector<Result> framesOf(const Events& rows, const auto& inFrame) {
  const Events sorted = sortedOnTime(rows);
  std::vector<Result> results;
  for (const Event& row : sorted) {
    std::vector<const Event*> own;
    for (const Event& other : sorted) {
      if (other.key == row.key) own.push_back(&other);
    }
    const auto place = std::ranges::find(own, &row) - own.begin();
    std::vector<int> values;
    std::int64_t total = 0;
    for (std::ptrdiff_t i = 0; i < std::ssize(own); ++i) {
      if (inFrame(row, *own[i], place - i)) total += values.emplace_back(own[i]->value);
    }
    results.push_back({row,
                       {total, std::ranges::max(values), values.front(),
                        std::ssize(std::set(values.begin(), values.end())),
                        place >= 2 ? std::optional(own[place - 2]->value) : std::nullopt}});
  }
  return results;
}

void check(const auto& frame, unsigned seed, const auto& inFrame) {
  std::mt19937 random(seed);
  const Events rows = randomEvents(random, 40, disorder + 2);
  const auto value = &Event::value;
  const auto out = scriptOf(rows).end().verify([&](const Stream<Event>& in) {
    return timed(in, disorder)
        .keyBy(&Event::key)
        .over(frame, sum(value), max(value), first(value), countDistinct(value), lag(value, 2));
  });
  EXPECT_THAT(out.tuples(), testing::UnorderedElementsAreArray(framesOf(rows, inFrame))) << seed;
}

TEST(OverModel, EveryFrame) {
  for (unsigned seed = 1; seed <= 4; ++seed) {
    const int size = static_cast<int>(seed * seed / 2);
    check(lastRows(size + 1), seed,
          [&](const Event&, const Event&, auto behind) { return behind >= 0 && behind <= size; });
    check(lastInterval(size * 1s), seed, [&](const Event& row, const Event& other, auto) {
      return other.second <= row.second && other.second >= row.second - size;
    });
    check(allRows(), seed, [](const Event&, const Event&, auto behind) { return behind >= 0; });
    check(allTime(), seed,
          [](const Event& row, const Event& other, auto) { return other.second <= row.second; });
  }
}

TEST(OverModel, NothingIsLeftOnceTheIntervalHasPassed) {
  std::mt19937 random(1);
  const auto pipeline = [](const Stream<Event>& in) {
    return timed(in, disorder)
        .keyBy(&Event::key)
        .over(lastInterval(9s), countDistinct(&Event::value));
  };
  // The last row still waits for the watermark.
  EXPECT_EQ(
      keysHeldAfter(scriptOf(randomEvents(random, 40, disorder)).tuple({"later", 500}), pipeline),
      1U);
}

struct CountedMerges {
  using State = int;
  static void add(State& state, int /*row*/) { ++state; }
  void merge(State& state, State other) const {
    state += other;
    ++*merges;
  }
  static int result(State state) { return state; }
  int* merges;
};

TEST(OverModel, ARowCostsAFewMergesWhateverTheFrame) {
  constexpr int rows = 5000;
  int merges = 0, greatest = 0;
  Job job;
  job.generate(rows, [](std::uint64_t i) { return static_cast<int>(i); })
      .over(lastRows(1000), CountedMerges{&merges})
      .forEach([&](const auto& result) { greatest = result.value; });
  job.run();
  EXPECT_EQ(greatest, 1000);
  EXPECT_LE(merges, 3 * rows);
}

TEST(OverModel, TheSortByTimeIsStableAndCountsWhatIsLate) {
  for (unsigned seed = 1; seed <= 4; ++seed) {
    std::mt19937 random(seed);
    const Events rows = randomEvents(random, 40, disorder + 3), expected = sortedOnTime(rows);
    const auto pipeline = [](const Stream<Event>& in) { return timed(in, disorder).sortByTime(); };
    const auto out = scriptOf(rows).end().verify(pipeline);
    EXPECT_EQ(out.tuples(), expected);
    EXPECT_EQ(scriptOf(rows).end().run(pipeline).report.late(),
              std::ssize(rows) - std::ssize(expected));
    EXPECT_EQ(keysHeldAfter(scriptOf(rows).tuple({"later", 500}), pipeline), 1U);
  }
}

}  // namespace
}  // namespace weir::test::frames
