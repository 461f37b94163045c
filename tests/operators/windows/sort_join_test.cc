#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "operators/windows/sales.h"
#include "support/errors.h"

namespace weir::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using Keys = Selectors<Sale>;

Transcript<Sale> sorted(const Script<Sale>& script, const AnyPolicyWindow<Sale>& window,
                        const Keys& sortBy, const Keys& partitionBy = {},
                        const SortOptions& options = {.punctuate = true}) {
  return script.verify([&](const Stream<Sale>& in) {
    return in.through<Sort<Sale>>("sort", window, sortBy, partitionBy, options);
  });
}

template <class V>
void expectInOrder(const std::vector<V>& values) {
  const Selectors<V> up{std::identity()}, down{descending(std::identity())};
  std::string a, b;
  for (std::size_t i = 1; i < values.size(); ++i) {
    up.write(&values[i - 1], a);
    up.write(&values[i], b);
    EXPECT_LT(a, b) << "at " << i;
    down.write(&values[i - 1], a);
    down.write(&values[i], b);
    EXPECT_GT(a, b) << "at " << i;
  }
}

TEST(Selectors, MakeBytesThatAreInTheOrderOfTheirValues) {
  expectInOrder<std::int64_t>({INT64_MIN, -257, -256, -255, -2, -1, 0, 1, 255, 256, INT64_MAX});
  expectInOrder<std::uint64_t>({0, 1, INT64_MAX, UINT64_MAX});
  expectInOrder<double>({-HUGE_VAL, -2.5, -1e-300, 0, 1e-300, 1, HUGE_VAL, std::nan("")});
  expectInOrder<std::string>({"", {0}, {0, 0}, {0, 'a'}, {1}, {1, 0}, {2}, "a", "ab", "\xFF"});
  expectInOrder<std::pair<std::string, int>>({{"a", 9}, {{'a', 0}, 0}, {"ab", 0}, {"ab", 1}});
  expectInOrder<std::optional<int>>({std::nullopt, -1, 0});
  expectInOrder<std::vector<int>>({{}, {-1}, {-1, 5}, {0}});
}

TEST(Sort, SortsEachTumblingPartitionAndKeepsTiesInOrderOfArrival) {
  const std::vector<Sale> sales = randomSales(5, 70);
  std::map<std::string, std::vector<Sale>> partitions;
  std::string expected;
  std::int64_t left = 0;
  for (const Sale& sale : sales) {
    std::vector<Sale>& held = partitions[sale.shop];
    held.push_back(sale);
    ++left;
    if (held.size() < 9) continue;
    std::ranges::stable_sort(held, {}, [](const Sale& s) { return std::pair(s.item, -s.amount); });
    for (const Sale& each : std::exchange(held, {})) expected += idOf(each) + ' ';
    expected += "W ";
    left -= 9;
  }
  const auto results = sorted(scriptOf(sales).end(), tumbling(Count(9)),
                              {&Sale::item, descending(&Sale::amount)}, &Sale::shop);
  EXPECT_EQ(textOf(results, idOf) + ' ', expected);
  EXPECT_EQ(results.report.total("unflushed"), left);
}

TEST(Sort, ASlidingWindowGivesUpItsLeastBeforeItTakesTheNewTuple) {
  const std::vector<Sale> sales = randomSales(6, 60);
  std::vector<Sale> held, expected;
  for (const Sale& sale : sales) {
    if (held.size() == 5) {
      expected.push_back(held.front());
      held.erase(held.begin());
    }
    held.push_back(sale);
    std::ranges::stable_sort(held, {}, &Sale::day);
  }
  expected.insert(expected.end(), held.begin(), held.end());
  const auto results = sorted(scriptOf(sales).end(), sliding(Count(5)), &Sale::day);
  EXPECT_EQ(results.tuples(), expected);
  EXPECT_EQ(results.entries.size(), expected.size() + 1) << "only the final marker";
}

TEST(Sort, FiresByMarkersTicksAndDeltas) {
  const Sale a{.id = 1, .amount = 5, .day = 0}, b{.id = 2, .amount = 4, .day = 3},
      c{.id = 3, .amount = 3, .day = 4};
  EXPECT_EQ(textOf(sorted(scriptOf({a, b}).windowMarker().windowMarker().tuple(c).end(),
                          tumbling(Punct()), &Sale::amount),
                   idOf),
            "2 1 W W");
  EXPECT_EQ(textOf(sorted(scriptOf({a, b}).advanceClock(2s).tuple(c).end(), tumbling(Time(1s)),
                          &Sale::amount),
                   idOf),
            "2 1 W W");
  const auto unsignedDay = [](const Sale& sale) { return std::uint64_t{INT64_MAX} + sale.day; };
  const auto floatDay = [](const Sale& sale) { return static_cast<float>(sale.day) / 2; };
  const auto timeDay = [](const Sale& sale) { return Timestamp(24h * sale.day); };
  for (const AnyPolicyWindow<Sale>& window : std::vector<AnyPolicyWindow<Sale>>{
           tumbling(Delta(&Sale::day, 3)), tumbling(Delta(unsignedDay, 3U)),
           tumbling(Delta(floatDay, 1.5)), tumbling(Delta(timeDay, 72h))}) {
    EXPECT_EQ(textOf(sorted(scriptOf({a, b, c}).end(), window, &Sale::amount, {},
                            {.punctuate = true, .flushOnFinal = true}),
                     idOf),
              "2 1 W 3 W");
  }
}

TEST(Sort, CountsTheTuplesOfAnEvictedPartition) {
  const auto script = scriptOf({{1, "a"}, {2, "a"}, {3, "b"}, {4, "a"}}).end();
  const auto results =
      sorted(script, sliding(Count(3)), &Sale::id, &Sale::shop, {.eviction = partitionCount(1)});
  EXPECT_EQ(textOf(results, idOf), "4");
  EXPECT_EQ(results.report.total("evicted"), 3);
}

TEST(Sort, OfPanesPutsAStreamInOrderAndMakesNoTupleLate) {
  Script<Sale> script;
  for (const int day : {7, 2, 12}) script.tupleAt(Timestamp(1s * day), {.id = day});
  script.watermark(Timestamp(8s)).watermark(Timestamp(15s)).tupleAt(Timestamp(1s), {.id = 1}).end();
  const auto results = script.verify([](const Stream<Sale>& in) {
    return in.through<Sort<Sale>>("sort", timeInterval(10s), Keys(&Sale::id))
        .window(tumbling(1s))
        .aggregate(last(&Sale::id));
  });
  const auto show = [](const auto& result) {
    return std::to_string(result.value) + '@' + toString(result.window.start.time_since_epoch());
  };
  EXPECT_EQ(textOf(results, show), "2@2s 7@7s 12@12s");
  EXPECT_EQ(results.report["sort"].counters.at("late"), 1);
}

TEST(Sort, PanesWaitForAWatermarkThatIsAGapAhead) {
  Script<Sale> script;
  script.watermark(Timestamp(8s)).tupleAt(Timestamp(9s), {.id = 2}).watermark(Timestamp(10s));
  script.tupleAt(Timestamp(9s), {.id = 1}).watermark(Timestamp(11s));
  const auto results = sorted(script, timeInterval(10s), &Sale::id, {}, {.minimumGap = 3s});
  EXPECT_EQ(textOf(results, idOf), "1 2");
  EXPECT_EQ(results.tuples(4).size(), 2);
}

using Pair = std::pair<int, int>;
using SaleJoin = Join<Sale, Sale, Pair>;
using TwoStreams = Script<Sale, Sale>;

/// All three outputs. A tuple that is not combined is paired with -1.
Transcript<Pair> joined(const TwoStreams& script, const JoinSide<Sale>& left,
                        const JoinSide<Sale>& right, const JoinOptions& options = {},
                        std::size_t port = 0) {
  return script.verify([&](const Stream<Sale>& a, const Stream<Sale>& b) {
    const auto join = a.graph().add<SaleJoin>(
        "join", left, right, [](Pair& out, const Sale& x, const Sale& y) { out = {x.id, y.id}; },
        options, [](const Sale& x, const Sale& y) { return x.amount <= y.amount; });
    a.to(join.in<0>());
    b.to(join.in<1>());
    if (port == 0) return Stream(a.graph(), join.out());
    return Stream(a.graph(), join.out<1>(port - 1)).map([](const Sale& s) {
      return Pair(s.id, -1);
    });
  });
}

std::string pairText(const Pair& pair) {
  return std::to_string(pair.first) + '-' + std::to_string(pair.second);
}

TEST(Join, AnOuterJoinAgreesWithANestedLoop) {
  TwoStreams script;
  std::vector<Sale> held[2];
  std::set<int> matched;
  std::string expected;
  std::mt19937 random(7);
  for (const Sale& sale : randomSales(8, 120)) {
    const bool isLeft = random() % 2 == 0;
    isLeft ? script.tuple<0>(sale) : script.tuple<1>(sale);
    std::string caused;
    const auto give = [&](int own, int other) {
      caused += pairText(isLeft ? Pair(own, other) : Pair(other, own)) + ' ';
    };
    for (const Sale& other : held[isLeft]) {
      if (other.item != sale.item ||
          (isLeft ? sale.amount > other.amount : other.amount > sale.amount)) {
        continue;
      }
      matched.insert({sale.id, other.id});
      give(sale.id, other.id);
    }
    // The left holds two for each shop, and the right those of the last six days.
    std::vector<Sale>& own = held[!isLeft];
    bool full = std::ranges::count(own, sale.shop, &Sale::shop) == 2;
    std::erase_if(own, [&](const Sale& old) {
      const bool leaves =
          isLeft ? old.shop == sale.shop && std::exchange(full, false) : sale.day - old.day > 6;
      if (leaves && !matched.contains(old.id)) give(old.id, 0);
      return leaves;
    });
    own.push_back(sale);
    if (!caused.empty()) expected += caused + "W ";
  }
  const auto results = joined(
      script.end<0>().end<1>(), {sliding(Count(2)), &Sale::item, &Sale::shop, {}, true, Sale()},
      {sliding(Delta(&Sale::day, 6)), &Sale::item, {}, {}, true, Sale()}, {.punctuate = true});
  EXPECT_EQ(textOf(results, pairText) + ' ', expected);
  const auto unmatched = [&](const Sale& sale) { return !matched.contains(sale.id); };
  EXPECT_EQ(results.report.total("unflushed"),
            std::ranges::count_if(held[0], unmatched) + std::ranges::count_if(held[1], unmatched));
}

TEST(Join, ASideOfNoTuplesOnlyLooksIntoTheOther) {
  TwoStreams script;
  script.tuple<0>({1}).tuple<1>({2}).tuple<0>({3}).tuple<0>({.id = 4, .amount = 9}).tuple<1>({5});
  const JoinSide<Sale> left{.window = sliding(Count(0)), .outer = true}, right{sliding(Count(9))};
  EXPECT_EQ(textOf(joined(script, left, right, {.punctuate = true}), pairText), "3-2 W");
  EXPECT_THAT(joined(script, left, right, {}, 1).tuples(), ElementsAre(Pair(1, -1), Pair(4, -1)));
}

TEST(Join, TuplesThatExpireLeaveInOrderOfTimeWithNoMarker) {
  TwoStreams script;
  script.tuple<0>({.id = 1, .amount = 9}).tuple<1>({2}).advanceClock(5s);
  script.tuple<1>({3}).end<0>().end<1>();
  const JoinSide<Sale> left{.window = sliding(Time(3s)), .outer = true, .standIn = Sale{88}},
      right{.window = sliding(Time(2s)), .outer = true, .standIn = Sale{99}};
  EXPECT_EQ(
      textOf(joined(script, left, right, {.punctuate = true, .flushOnFinal = true}), pairText),
      "88-2 1-99 88-3 W");
}

TEST(Join, AnEvictedPartitionMatchesNoMoreAndGivesNothing) {
  TwoStreams script;
  script.tuple<1>({1, "a"}).tuple<1>({2, "b"}).tuple<0>({3}).end<0>().end<1>();
  const JoinSide<Sale> left{.window = sliding(Count(1)), .standIn = Sale()},
      right{sliding(Count(5)), {}, &Sale::shop, partitionCount(1), true};
  const auto results = joined(script, left, right);
  EXPECT_EQ(textOf(results, pairText), "3-2");
  EXPECT_EQ(results.report.total("evicted"), 1);
}

TEST(SortAndJoin, RefuseWindowsThatTheyCannotUse) {
  const auto sort = [](const AnyPolicyWindow<Sale>& window) { Sort<Sale>(window, &Sale::id); };
  EXPECT_THAT(messageOf<UsageError>([&] { sort(sliding(Time(1s))); }), HasSubstr("by count"));
  EXPECT_THAT(messageOf<UsageError>([&] { sort(sliding(Count(4), Count(2))); }),
              HasSubstr("a count of 1, not 2"));
  const auto join = [](const JoinSide<Sale>& left) { SaleJoin(left, {sliding(Count(1))}, {}); };
  EXPECT_THAT(messageOf<UsageError>([&] { join({tumbling(Count(1))}); }), HasSubstr("sliding"));
  EXPECT_THAT(messageOf<UsageError>([&] { join({sliding(Count(1)), &Sale::id}); }),
              HasSubstr("equally many"));
}

}  // namespace
}  // namespace weir::test
