// The incremental folds, against the plain one.

#include <gtest/gtest.h>

#include <optional>
#include <random>
#include <string>

#include "weir/core/checkpoint.h"
#include "weir/window/aggregates.h"
#include "weir/window/policy/detail/fold_choice.h"

namespace weir::test {
namespace {

using namespace detail::policy;
using namespace std::chrono_literals;

const auto modulo = [](int value) { return value % 3; };
const auto several = aggregateOf<int>(sum(), min(), first(), last(), count(), argMax(modulo));
using Several = std::decay_t<decltype(several)>;

/// Gives `fold` and the plain path the same tuples and evictions, and now and then a restore.
template <class Fold, class Victims>
void compareWithPlain(const Fold& fold, unsigned seed, const Victims& victims) {
  std::mt19937 random(seed);
  const RescanFold<int, Several> plain{several};
  typename Fold::State state;
  RescanFold<int, Several>::State tuples;
  for (Arrival arrival = 0; arrival < 300; ++arrival) {
    while (const auto index = victims(tuples.size(), random)) {
      fold.evict(state, *index);
      plain.evict(tuples, *index);
    }
    const int value = static_cast<int>(random() % 100);
    fold.add(state, value, arrival);
    plain.add(tuples, value, arrival);
    if (random() % 8 == 0) state = (Checkpoint() << state).template take<typename Fold::State>();
    if (random() % 3 == 0) continue;
    ASSERT_EQ(several.result(fold.total(state)), several.result(plain.total(tuples))) << seed;
  }
}

TEST(Folds, TheRingAgreesWithThePlainPath) {
  for (unsigned length = 1; length < 40; ++length) {
    compareWithPlain(RingFold<Several>{several, length}, length, [&](std::size_t size, auto&) {
      return size == length ? std::optional<std::size_t>(0) : std::nullopt;
    });
  }
}

TEST(Folds, TheStacksAgreeWithThePlainPathWhereverTuplesLeave) {
  for (unsigned seed = 0; seed < 60; ++seed) {
    compareWithPlain(StackedFold<Several>{several}, seed,
                     [&](std::size_t size, auto& random) -> std::optional<std::size_t> {
                       if (size == 0 || random() % 100 < 48) return std::nullopt;
                       return random() % 4 < seed % 4 ? random() % size : 0;
                     });
  }
}

struct CountsMerges {
  using State = int;
  std::size_t* merges;
  static void add(State& state, int /*tuple*/) { ++state; }
  void merge(State& state, State other) const {
    state += other;
    ++*merges;
  }
  static int result(State state) { return state; }
};

TEST(Folds, MergeThreeTimesATupleHoweverLongTheWindow) {
  constexpr int length = 1000, tuples = 5000;
  std::size_t merges = 0;
  const auto run = [&](const auto& fold) {
    typename std::decay_t<decltype(fold)>::State state;
    for (int i = 0; i < tuples; ++i) {
      if (i >= length) fold.evict(state, 0);
      fold.add(state, i, i);
      ASSERT_EQ(fold.total(state), std::min(i + 1, length));
    }
    EXPECT_LE(std::exchange(merges, 0), 3 * tuples);
  };
  run(foldFor<int>(sliding(Count(length)), CountsMerges{&merges}));
  run(foldFor<int>(sliding(Time(1s)), CountsMerges{&merges}));
}

/// Its state looks as bounded as that of `max` over text.
struct Joined {
  using State = std::string;
  static constexpr bool grows = true;
  static void add(State& state, const std::string& tuple) { state += tuple; }
  static void merge(State& state, const State& other) { state += other; }
  static State result(const State& state) { return state; }
};

TEST(Folds, StoreTuplesOnlyForASlidingStateThatCanGrow) {
  const auto rescans = [](const auto& window, const auto& aggregate) {
    using Fold =
        decltype(foldFor<std::string>(window, aggregateOf<std::string>(count(), aggregate)));
    return detail::isInstance<Fold, RescanFold>;
  };
  EXPECT_FALSE(rescans(sliding(Count(9)), max()));
  EXPECT_FALSE(rescans(tumbling(Count(9)), collect()));
  EXPECT_TRUE(rescans(sliding(Count(9)), collect()));
  EXPECT_TRUE(rescans(sliding(Count(9)), countDistinct()));
  EXPECT_TRUE(rescans(sliding(Count(9)), Joined()));
}

}  // namespace
}  // namespace weir::test
