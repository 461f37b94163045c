// Percentiles, sketches and covariances, and the forms of aggregates that retract.

#include <gmock/gmock.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <random>
#include <set>

#include "weir/window/aggregates.h"
#include "weir/window/detail/retraction.h"

namespace weir::statistics {
namespace {

using testing::DoubleNear;
using testing::IsNan;
using testing::Optional;

template <class A, class T>
typename A::State stateOf(const A& aggregate, const std::vector<T>& tuples) {
  typename A::State state{};
  for (Arrival arrival = 0; const T& tuple : tuples) aggregate.add(state, tuple, arrival++);
  return state;
}

template <class T>
auto resultOf(const std::vector<T>& tuples, const auto& unbound) {
  const auto aggregate = aggregateOf<T>(unbound);
  return aggregate.result(stateOf(aggregate, tuples));
}

template <class State>
State restored(const State& state) {
  Checkpoint saved;
  return Checkpoint((saved << state).bytes()).take<State>();
}

/// The result when the tuples are dealt at random into parts, which are restored and merged.
template <class T>
auto mergedResultOf(const std::vector<T>& tuples, const auto& unbound, std::mt19937& random) {
  const auto aggregate = aggregateOf<T>(unbound);
  std::vector<typename decltype(aggregate)::State> parts(1 + random() % 6);
  for (const T& tuple : tuples)
    aggregate.add(parts[random() % (1 + random() % parts.size())], tuple, 0);
  std::shuffle(parts.begin(), parts.end(), random);
  typename decltype(aggregate)::State all{};
  for (const auto& part : parts) aggregate.merge(all, restored(part));
  return aggregate.result(all);
}

struct Point {
  std::optional<int> x;
  double y = 0;
};

// The expected values are DuckDB's: median, quantile_cont, var_samp, covar_samp, corr and so on.
TEST(Statistics, HaveTheValuesOfADatabase) {
  const std::vector<Point> points{{4, 1.5}, {9, -2}, {{}, 100}, {2, 8}, {4, 0.25}, {-5, 3}, {7, 3}};
  EXPECT_EQ(resultOf(points, median(&Point::x)), 4);
  EXPECT_EQ(resultOf(points, median(&Point::y)), 3);
  EXPECT_EQ(resultOf(points, percentile(&Point::x, 0)), -5);
  EXPECT_EQ(resultOf(points, percentile(&Point::x, 1)), 9);
  EXPECT_EQ(resultOf(points, percentile(&Point::x, 0.9)), 8);
  EXPECT_NEAR(resultOf(points, percentile(&Point::y, 0.95)), 72.3999999999999, 1e-12);
  const auto near = [](double value) { return Optional(DoubleNear(value, 1e-12)); };
  EXPECT_THAT(resultOf(points, variance(&Point::x)), near(23.5));
  EXPECT_THAT(resultOf(points, populationVariance(&Point::x)), near(19.5833333333333));
  EXPECT_THAT(resultOf(points, covariance(&Point::x, &Point::y)), near(-7.425));
  EXPECT_THAT(resultOf(points, populationCovariance(&Point::x, &Point::y)), near(-6.1875));
  EXPECT_THAT(resultOf(points, correlation(&Point::y, &Point::x)), near(-0.454428328259341));
}

TEST(Statistics, AreMissingWhereThereIsNoAnswer) {
  const std::vector<Point> none{{{}, 1}}, one{{3, 1}, {{}, 2}}, level{{3, 0.1}, {4, 0.1}, {9, 0.1}};
  EXPECT_EQ(resultOf(none, median(&Point::x)), std::nullopt);
  EXPECT_EQ(resultOf(none, approxPercentile(&Point::x, 0.5)), std::nullopt);
  EXPECT_EQ(resultOf(none, approxCountDistinct(&Point::x)), 0);
  EXPECT_EQ(resultOf(none, populationCovariance(&Point::x, &Point::y)), std::nullopt);
  EXPECT_EQ(resultOf(one, variance(&Point::x)), std::nullopt);
  EXPECT_EQ(resultOf(one, covariance(&Point::x, &Point::y)), std::nullopt);
  EXPECT_EQ(resultOf(one, populationCovariance(&Point::x, &Point::y)), 0);
  EXPECT_EQ(resultOf(level, correlation(&Point::x, &Point::y)), std::nullopt);
  EXPECT_EQ(resultOf(level, correlation(&Point::x, &Point::x)), 1);
}

TEST(Statistics, LoseNothingToALargeMeanOrToMerging) {
  std::mt19937 random(1);
  std::vector<Point> points;
  for (int i = -50; i <= 50; ++i) points.push_back({1'000'000'000 + i, 1e9 - 2 * i});
  EXPECT_THAT(mergedResultOf(points, populationCovariance(&Point::x, &Point::y), random),
              Optional(DoubleNear(-1700, 1e-3)));
  EXPECT_THAT(mergedResultOf(points, correlation(&Point::x, &Point::y), random),
              Optional(DoubleNear(-1, 1e-6)));
}

TEST(Percentiles, TakeEveryKindOfFloat) {
  const auto each = [](const std::vector<double>& values, double fraction) {
    const auto sorted = detail::running(aggregateOf<double>(percentile(fraction)));
    static_assert(detail::Retracts<decltype(sorted), double>);
    return std::vector{resultOf(values, percentile(fraction)),
                       sorted.result(restored(stateOf(sorted, values))),
                       resultOf(values, approxPercentile(fraction))};
  };
  using testing::Each;
  EXPECT_THAT(each({1, -NAN, 2}, 0), Each(IsNan()));
  EXPECT_THAT(each({INFINITY, 1, -INFINITY}, 0.5), Each(1));
  EXPECT_THAT(each({INFINITY, 1, -INFINITY}, 0.7), Each(INFINITY));
  EXPECT_THAT(each({DBL_MAX, -DBL_MAX}, 0.5), Each(0));
  EXPECT_THAT(each({DBL_MAX, DBL_MAX}, 0.3), Each(DoubleNear(DBL_MAX, DBL_MAX / 128)));
  EXPECT_THAT(each({1000 * DBL_TRUE_MIN}, 1), Each(1000 * DBL_TRUE_MIN));
  for (const double zero : each({-0.0, -0.0}, 0.5)) EXPECT_FALSE(std::signbit(zero));
}

TEST(Percentiles, CheckTheirFractionAndNameTheirColumn) {
  for (const double wrong : {-0.1, 95.0, double{NAN}}) {
    EXPECT_THROW(percentile(wrong), UsageError);
    EXPECT_THROW(approxPercentile(wrong), UsageError);
  }
  EXPECT_EQ(aggregateOf<int>(percentile(0)).name, "p0");
  EXPECT_EQ(aggregateOf<int>(percentile(1)).name, "p100");
  EXPECT_EQ(aggregateOf<int>(approxPercentile(0.999)).name, "approx_p99_9");
  EXPECT_EQ(aggregateOf<int>(percentile(0.07).as("low")).name, "low");
}

TEST(ApproxPercentile, StaysWithinItsErrorAndItsSize) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    std::mt19937 random(seed);
    std::vector<double> values(1 + random() % 4000);
    const double sign = seed % 2 == 0 ? 1 : -1;
    for (double& value : values)
      value = sign * std::exp2(static_cast<double>(random() % 1'000'000) * 1e-5 - seed);
    for (const double fraction : {0.0, 0.01, 0.5, 0.99, 1.0}) {
      const double exact = resultOf(values, percentile(fraction));
      const double estimate = resultOf(values, approxPercentile(fraction));
      EXPECT_NEAR(estimate, exact, std::abs(exact) / 128);
      EXPECT_EQ(mergedResultOf(values, approxPercentile(fraction), random), estimate);
      EXPECT_EQ(mergedResultOf(values, percentile(fraction), random), exact);
    }
    EXPECT_LE(stateOf(aggregateOf<double>(approxPercentile(0)), values).size(), 10U * 64 + 1);
  }
  for (int whole = -128; whole <= 128; ++whole)
    EXPECT_EQ(resultOf(std::vector{whole}, approxPercentile(0.5)), whole);
}

TEST(ApproxCountDistinct, HasItsStandardErrorAtEverySize) {
  constexpr int runs = 24;
  const std::vector<std::int64_t> sizes{1, 1000, 1100, 10'000, 40'000, 100'000, 300'000};
  std::vector<double> errors(sizes.size()), squares(sizes.size());
  for (std::int64_t run = 0; run < runs; ++run) {
    detail::DistinctSketch sketch;
    std::int64_t count = 0;
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      // Numbers in sequence are what a weak hash gets wrong.
      for (; count < sizes[i]; ++count) sketch.add(hashKey((count + run * 1'000'003) << run));
      const double error = static_cast<double>(sketch.estimate()) / static_cast<double>(count) - 1;
      EXPECT_LT(std::abs(error), count <= 1024 ? 0.0011 : 0.03) << count << " in run " << run;
      errors[i] += error;
      squares[i] += error * error;
    }
  }
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    EXPECT_LT(std::abs(errors[i] / runs), 0.005) << sizes[i];
    EXPECT_LT(std::sqrt(squares[i] / runs), 0.011) << sizes[i];
  }
}

TEST(ApproxCountDistinct, MergesToTheSameEstimateAndIsSmallWithFewValues) {
  std::mt19937 random(3);
  const auto aggregate = aggregateOf<std::string>(approxCountDistinct());
  for (const std::size_t count : {10U, 900U, 1300U, 2500U, 20'000U}) {
    std::vector<std::string> words(count);
    for (std::string& word : words) word = "user " + std::to_string(random() % (2 * count));
    const auto exact = static_cast<double>(std::set(words.begin(), words.end()).size());
    const auto state = stateOf(aggregate, words);
    EXPECT_NEAR(static_cast<double>(aggregate.result(state)), exact, exact * 0.03);
    EXPECT_EQ(mergedResultOf(words, approxCountDistinct(), random), aggregate.result(state));
    Checkpoint saved;
    EXPECT_LT((saved << state).bytes().size(), 200 + (count < 1024 ? 4 * count : 16'384));
  }
}

/// Adds and retracts at random, growing to `peak` tuples and shrinking to none, twice. Expects the
/// results of the plain aggregate over the tuples that are left.
template <class T>
void expectRetracts(const auto& unbound, std::size_t peak, const auto& makeTuple) {
  const auto plain = aggregateOf<T, true>(unbound);
  const auto undoing = detail::retracting(plain);
  static_assert(detail::IgnoresOrder<decltype(plain), T>);
  static_assert(
      std::is_same_v<detail::ResultOf<decltype(undoing)>, detail::ResultOf<decltype(plain)>>);
  SCOPED_TRACE(plain.name);
  std::mt19937 random(peak);
  typename decltype(undoing)::State state{};
  std::vector<T> left;
  for (const bool grows : {true, false, true, false}) {
    while (left.size() != (grows ? peak : 0)) {
      if (left.empty() || (random() % 4 != 0) == grows) {
        undoing.add(state, left.emplace_back(makeTuple(random)), 0);
      } else {
        std::swap(left[random() % left.size()], left.back());
        undoing.retract(state, left.back());
        left.pop_back();
      }
      if (!left.empty() && random() % (1 + peak / 10) != 0) continue;
      if (peak < 1000 || random() % 20 == 0) state = restored(state);
      ASSERT_EQ(undoing.result(state), plain.result(stateOf(plain, left))) << left.size();
    }
  }
}

TEST(Retraction, LeavesNoTrace) {
  using Value = std::optional<int>;
  const auto few = [](std::mt19937& random) {
    return random() % 4 == 0 ? Value() : static_cast<int>(random() % 20) - 10;
  };
  const auto text = [](const Value& value) { return std::string_view(value > 0 ? "up" : "down"); };
  for (const std::size_t peak : {3U, 9U, 60U}) {
    expectRetracts<Value>(count(), peak, few);
    expectRetracts<Value>(count(std::identity()), peak, few);
    expectRetracts<Value>(countIf([](const Value& value) { return value > 2; }), peak, few);
    expectRetracts<Value>(sum(), peak, few);
    expectRetracts<Value>(mean(), peak, few);
    expectRetracts<Value>(median(), peak, few);
    expectRetracts<Value>(countDistinct(text), peak, few);
    expectRetracts<Value>(approxCountDistinct(), peak, few);
  }
}

// The tree gets a third level, and the sketch passes from codes to registers and back.
TEST(Retraction, LeavesNoTraceInLargeStates) {
  const auto many = [](std::mt19937& random) { return static_cast<int>(random() % 20'000) - 5000; };
  expectRetracts<int>(percentile(0.37), 6000, many);
  expectRetracts<int>(percentile(0.999), 300, many);
  expectRetracts<int>(approxPercentile(0.8), 3000, many);
  expectRetracts<int>(approxCountDistinct(), 3000, many);
}

TEST(Retraction, FollowsAFrameOverRisingOrFallingValues) {
  const auto middle = detail::retracting(aggregateOf<int>(median()));
  for (const int sign : {1, -1}) {
    decltype(middle)::State state;
    for (int i = 0; i < 20'000; ++i) {
      middle.add(state, sign * i, 0);
      if (i >= 5000) middle.retract(state, sign * (i - 5000));
      ASSERT_EQ(middle.result(state), sign * (std::max(0, i - 4999) + i) / 2.0);
    }
  }
}

TEST(Retraction, LetsASumLeaveItsRangeOnlyBetweenResults) {
  const auto total = detail::retracting(aggregateOf<std::int64_t>(sum()));
  auto state = stateOf(total, std::vector<std::int64_t>{INT64_MAX, 5});
  EXPECT_THROW(total.result(state), DataError);
  total.retract(state, INT64_MAX);
  EXPECT_EQ(total.result(state), 5);
}

template <class T, class Unbound>
using Bound = decltype(aggregateOf<T>(std::declval<Unbound>()));
template <class T, class Unbound>
constexpr bool retracts =
    detail::Retracts<decltype(detail::retracting(std::declval<Bound<T, Unbound>>())), T>;
template <class T, class Unbound>
constexpr bool ignoresOrder = detail::IgnoresOrder<Bound<T, Unbound>, T>;

static_assert(!retracts<double, decltype(sum())> && !retracts<double, decltype(mean())>);
static_assert(!retracts<std::optional<double>, decltype(sum())> && !retracts<int, decltype(min())>);
static_assert(!retracts<int, decltype(collectDistinct())> && !retracts<int, decltype(variance())>);
static_assert(ignoresOrder<std::optional<double>, decltype(sum())>);
static_assert(ignoresOrder<std::string, decltype(max())> && ignoresOrder<int, decltype(stddev())>);
static_assert(!ignoresOrder<std::string, decltype(sum())> && !ignoresOrder<int, decltype(last())>);
static_assert(!ignoresOrder<int, decltype(countByDistinct())>);
static_assert(!ignoresOrder<int, decltype(collect())>);

}  // namespace
}  // namespace weir::statistics
