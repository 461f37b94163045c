#include "weir/window/aggregates.h"

#include <gmock/gmock.h>

#include <cmath>

#include "weir/core/error.h"

namespace weir {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::IsNan;

/// The result over `tuples`. Expects a like one however they are split in two and merged.
template <class T, class Unbound>
auto over(const std::vector<T>& tuples, const Unbound& unbound) {
  const auto aggregate = aggregateOf<T>(unbound);
  using State = typename decltype(aggregate)::State;
  const auto fold = [&](std::size_t begin, std::size_t end) {
    State state{};
    for (std::size_t i = begin; i < end; ++i) detail::addTo(aggregate, state, tuples[i], i);
    return state;
  };
  auto whole = aggregate.result(fold(0, tuples.size()));
  for (std::size_t cut = 0; cut <= tuples.size(); ++cut) {
    State head = fold(0, cut), tail = fold(cut, tuples.size());
    aggregate.merge(head, fold(cut, tuples.size()));
    aggregate.merge(tail, fold(0, cut));
    // Printing rounds floats, and makes NaN equal to itself.
    EXPECT_EQ(testing::PrintToString(aggregate.result(head)), testing::PrintToString(whole));
    EXPECT_EQ(testing::PrintToString(aggregate.result(tail)), testing::PrintToString(whole));
  }
  return whole;
}

TEST(Aggregates, OverNumbers) {
  const std::vector<int> values{4, 9, 2, 4, 5, 4, 7, 5};
  EXPECT_EQ(over(values, count()), 8);
  EXPECT_EQ(over(values, countIf([](int value) { return value > 4; })), 4);
  EXPECT_EQ(over(values, sum()), 40);
  EXPECT_EQ(over(values, min()), 2);
  EXPECT_EQ(over(values, max()), 9);
  EXPECT_EQ(over(values, mean()), 5);
  EXPECT_EQ(over(values, median()), 4.5);
  EXPECT_DOUBLE_EQ(over(values, populationStddev()), 2);
  EXPECT_THAT(over(values, stddev()), testing::Optional(DoubleNear(std::sqrt(32.0 / 7), 1e-14)));
  EXPECT_EQ(over(values, first()), 4);
  EXPECT_EQ(over(values, last()), 5);
  EXPECT_EQ(over(values, countDistinct()), 5);
  EXPECT_EQ(over(values, collect()), values);
}

TEST(Aggregates, LeaveMissingValuesOut) {
  const std::vector<std::optional<double>> values{{}, -3, {}, -1, {}};
  EXPECT_EQ(over(values, count()), 5);
  EXPECT_EQ(over(values, count(std::identity())), 2);
  EXPECT_EQ(over(values, sum()), -4);
  EXPECT_EQ(over(values, mean()), -2);
  EXPECT_EQ(over(values, median()), -2);
  EXPECT_EQ(over(values, max()), -1);
  EXPECT_EQ(over(values, first()), -3);
  EXPECT_EQ(over(values, last()), -1);
  EXPECT_THAT(over(values, collect()), ElementsAre(-3, -1));
}

TEST(Aggregates, OfNothingButMissingValuesAreMissing) {
  const std::vector<std::optional<int>> values(2);
  EXPECT_EQ(over(values, sum()), std::nullopt);
  EXPECT_EQ(over(values, min()), std::nullopt);
  EXPECT_EQ(over(values, mean()), std::nullopt);
  EXPECT_EQ(over(values, last()), std::nullopt);
  EXPECT_EQ(over(values, argMax(std::identity(), [](const auto&) { return 1; })), std::nullopt);
  EXPECT_EQ(over(values, countDistinct()), 0);
  EXPECT_EQ(over(std::vector{1.0}, stddev()), std::nullopt);
}

struct Bid {
  std::string name;
  int price = 0;
};
WEIR_FIELDS(Bid, name, price);

TEST(Aggregates, ArgExtremesPreferTheFirstOfEquals) {
  const std::vector<Bid> bids{{"a", 5}, {"b", 9}, {"c", 1}, {"d", 9}, {"e", 1}};
  EXPECT_EQ(over(bids, argMax(&Bid::price, &Bid::name)), "b");
  EXPECT_EQ(over(bids, argMin(&Bid::price, &Bid::name)), "c");
}

TEST(Aggregates, KeepACopyOfViewedText) {
  const std::vector<Bid> bids{{"pear"}, {"apple"}, {"plum"}};
  const auto initial = [](const Bid& bid) { return std::string_view(bid.name).substr(0, 1); };
  static_assert(std::is_same_v<decltype(over(bids, min(initial))), std::string>);
  EXPECT_EQ(over(bids, min(initial)), "a");
  EXPECT_EQ(over(bids, countDistinct(initial)), 2);
}

TEST(Aggregates, AreNamedAfterTheirMember) {
  EXPECT_EQ(aggregateOf<Bid>(max(&Bid::price)).name, "max_price");
  EXPECT_EQ(aggregateOf<Bid>(max(&Bid::price).as("high")).name, "high");
  EXPECT_EQ(aggregateOf<Bid>(count()).name, "count");
}

TEST(Aggregates, NaNWinsWhereverItStands) {
  const std::vector<double> values{1, NAN, 3};
  EXPECT_THAT(over(values, min()), IsNan());
  EXPECT_THAT(over(values, max()), IsNan());
  EXPECT_THAT(over(values, argMin(std::identity())), IsNan());
}

TEST(Aggregates, StayExactAtTheEdgesOfTheirTypes) {
  const std::vector<std::int64_t> large{INT64_MAX, INT64_MAX};
  EXPECT_THROW(over(large, sum()), DataError);
  EXPECT_EQ(over(large, mean()), 0x1p63);
  EXPECT_EQ(over(std::vector<std::uint8_t>{200, 200}, sum()), 400);
  EXPECT_EQ(over(std::vector{1e9 + 0.1, 1e9 + 0.1, 1e9 + 0.1}, stddev()), 0.0);
}

TEST(Aggregates, DistinctCountGrows) {
  std::vector<int> values(200);
  for (int i = 0; i < 200; ++i) values[i] = i * i % 101;
  EXPECT_EQ(over(values, countDistinct()), 51);  // The squares modulo a prime, and zero.
}

}  // namespace
}  // namespace weir
