// The aggregates that follow a sliding window by themselves, against a window that is read whole.

#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <set>

#include "operators/windows/sales.h"

namespace weir::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

/// What the aggregates say of some sales, with no order where they promise none.
struct Facts {
  int last = 0;
  std::int64_t distinct = 0, least = 0, greatest = 0;
  std::vector<int> ids;
  std::map<int, std::int64_t> counts;
  std::multiset<int> itemsAtLeast, itemsAtGreatest;
  bool operator==(const Facts&) const = default;
};
using FactsByItem = std::map<int, Facts>;

Facts factsOf(const std::vector<Sale>& sales) {
  Facts facts{.last = sales.back().id};
  for (const Sale& sale : sales) {
    facts.ids.push_back(sale.id);
    ++facts.counts[sale.amount];
  }
  facts.distinct = std::ssize(facts.counts);
  facts.least = facts.counts.begin()->second;
  facts.greatest = facts.counts.rbegin()->second;
  for (const Sale& sale : sales) {
    const auto note = [&](std::multiset<int>& items, int amount) {
      if (sale.amount == amount && !items.contains(sale.item)) items.insert(sale.item);
    };
    note(facts.itemsAtLeast, facts.counts.begin()->first);
    note(facts.itemsAtGreatest, facts.counts.rbegin()->first);
  }
  return facts;
}

FactsByItem factsByItem(const std::vector<Sale>& sales) {
  std::map<int, std::vector<Sale>> groups;
  for (const Sale& sale : sales) groups[sale.item].push_back(sale);
  FactsByItem facts;
  for (const auto& [item, group] : groups) facts[item] = factsOf(group);
  return facts;
}

auto withAll(const auto& use) {
  return use(last(&Sale::id), countDistinct(&Sale::amount), minCount(&Sale::amount),
             maxCount(&Sale::amount), collect(&Sale::id), collectDistinct(&Sale::amount),
             countByDistinct(&Sale::amount), collectArgMin(&Sale::amount, &Sale::item),
             collectArgMax(&Sale::amount, &Sale::item));
}

template <class... Values>
Facts factsOf(const std::tuple<Values...>& value) {
  const auto& [last, distinct, least, greatest, ids, values, counts, low, high] = value;
  Facts facts{last,
              distinct,
              least,
              greatest,
              ids,
              {},
              {low.begin(), low.end()},
              {high.begin(), high.end()}};
  EXPECT_EQ(values.size(), counts.size());
  for (std::size_t i = 0; i < values.size(); ++i) facts.counts[values[i]] += counts[i];
  return facts;
}

/// What the sale's partition holds after each sale.
std::vector<std::vector<Sale>> contentsOf(const std::vector<Sale>& sales, const auto& evict) {
  std::map<std::string, std::vector<Sale>> partitions;
  std::vector<std::vector<Sale>> all;
  for (const Sale& sale : sales) {
    std::vector<Sale>& held = partitions[sale.shop];
    evict(held, sale);
    held.push_back(sale);
    all.push_back(held);
  }
  return all;
}

TEST(SlidingAggregates, AgreeWithReadingTheWholeWindow) {
  const std::vector<Sale> sales = randomSales(1, 90);
  const auto results = scriptOf(sales).end().verify([](const Stream<Sale>& in) {
    const auto window =
        in.keyBy(&Sale::shop).window(sliding(Count(6))).aggregateIncompleteWindows();
    return withAll([&](const auto&... all) { return window.aggregate(all...); });
  });
  const auto windows = contentsOf(sales, [](std::vector<Sale>& held, const Sale&) {
    if (held.size() == 6) held.erase(held.begin());
  });
  ASSERT_EQ(results.tuples().size(), windows.size());
  for (std::size_t i = 0; i < windows.size(); ++i) {
    EXPECT_TRUE(factsOf(results.tuples(i).at(0).value) == factsOf(windows[i])) << "at " << i;
  }
}

TEST(Groups, FollowTuplesThatLeaveFromTheMiddleOfAWindow) {
  const std::vector<Sale> sales = randomSales(2, 150);
  const auto results = scriptOf(sales).end().verify([](const Stream<Sale>& in) {
    return in.keyBy(&Sale::shop)
        .window(sliding(Delta(&Sale::day, 14)))
        .aggregateIncompleteWindows()
        .aggregate(withAll([](const auto&... all) { return groupBy(&Sale::item, all...); }));
  });
  const auto windows = contentsOf(sales, [](std::vector<Sale>& held, const Sale& sale) {
    std::erase_if(held, [&](const Sale& old) { return sale.day - old.day > 14; });
  });
  for (std::size_t i = 0; i < windows.size(); ++i) {
    FactsByItem found;
    const auto fired = results.tuples(i);
    for (const auto& group : fired.at(0).value) {
      found[group.key] = factsOf(group.value);
      EXPECT_EQ(group.count, std::ssize(found[group.key].ids));
    }
    EXPECT_TRUE(found == factsByItem(windows[i])) << "at " << i;
  }
}

TEST(Groups, LoseTheirNewestTupleWhileAnOlderOneStays) {
  const auto results =
      scriptOf({{.id = 1, .day = 9}, {.id = 2, .day = 1}, {.id = 3, .item = 7, .day = 10}})
          .run([](const Stream<Sale>& in) {
            return in.window(sliding(Delta(&Sale::day, 5)))
                .aggregate(groupBy(&Sale::item, last(&Sale::id)));
          });
  EXPECT_THAT(results.tuples().at(0).value,
              ElementsAre(Group<int, int>{0, 1, 1}, Group<int, int>{7, 1, 3}));
}

TEST(Groups, OfATumblingWindowComeOldestFirst) {
  const auto results = scriptOf({{.item = 9, .amount = 1},
                                 {.item = 2, .amount = 10},
                                 {.item = 9, .amount = 100},
                                 {.item = 2, .amount = 5}})
                           .end()
                           .verify([](const Stream<Sale>& in) {
                             return in.window(tumbling(Count(3)))
                                 .aggregate(groupBy(&Sale::item, sum(&Sale::amount)));
                           });
  using Total = Group<int, std::int64_t>;
  ASSERT_EQ(results.tuples().size(), 1);
  EXPECT_THAT(results.tuples()[0].value, ElementsAre(Total{9, 2, 101}, Total{2, 1, 10}));
  EXPECT_EQ(results.report.total("unflushed"), 1);
}

TEST(Tallies, MergeAcrossTheSlicesOfEventTimeWindows) {
  const std::vector<Sale> sales = randomSales(3, 60);
  Script<Sale> script;
  for (const Sale& sale : sales) script.tupleAt(Timestamp(1s * sale.day), sale);
  const auto results = script.end().verify([](const Stream<Sale>& in) {
    return withAll(
        [&](const auto&... all) { return in.window(sliding(12s, 3s)).aggregate(all...); });
  });
  ASSERT_GT(results.tuples().size(), 20);
  for (const auto& result : results.tuples()) {
    std::vector<Sale> within;
    std::vector<int> firstSeen;
    for (const Sale& sale : sales) {
      const Timestamp time(1s * sale.day);
      if (time < result.window.start || time >= result.window.end) continue;
      within.push_back(sale);
      if (std::ranges::count(firstSeen, sale.amount) == 0) firstSeen.push_back(sale.amount);
    }
    EXPECT_TRUE(factsOf(result.value) == factsOf(within)) << toString(result.window.start);
    EXPECT_EQ(std::get<5>(result.value), firstSeen);
  }
}

TEST(CountWindows, OfNoTuplesOrWithNoTriggerGiveNothing) {
  for (const auto& [window, left] :
       {std::pair(sliding(Count(0)), 0), {sliding(Count(2), Count(0)), 2}}) {
    const auto results =
        scriptOf(randomSales(4, 5)).end().verify([policies = window](const Stream<Sale>& in) {
          return in.window(policies).aggregateIncompleteWindows().aggregate(count());
        });
    EXPECT_TRUE(results.tuples().empty());
    EXPECT_EQ(results.report.total("unflushed"), left);
  }
}

}  // namespace
}  // namespace weir::test
