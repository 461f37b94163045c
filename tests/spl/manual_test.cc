// The C++ that docs/spl-windows.md quotes.

#include <gmock/gmock.h>

#include "weir/operators/join.h"
#include "weir/operators/sort.h"
#include "weir/weir.h"

namespace weir::test::manual {
namespace {

struct Trade {
  std::string symbol;
  int price = 0;
};
struct Order {
  int id = 0;
  std::string item;
};
struct Stock {
  std::string name;
  int price = 0;
};
struct Priced {
  int id = 0, price = 0;
};

TEST(Manual, SortsBySymbolAndFallingPrice) {
  std::vector<Trade> given(100), taken;
  for (int i = 0; i < 100; ++i) given[i] = {i % 2 == 0 ? "b" : "a", i};
  weir::Job job;
  const auto trades = job.from(given);
  const auto sorted = trades.through<weir::Sort<Trade>>(
      "sort", weir::tumbling(weir::Count(100)),
      weir::Selectors<Trade>{&Trade::symbol, weir::descending(&Trade::price)});
  sorted.into(taken);
  job.run();
  ASSERT_EQ(taken.size(), 100U);
  EXPECT_EQ(taken.front().price, 99);
  EXPECT_EQ(taken.back().price, 0);
}

TEST(Manual, JoinsAnOrderWithItsStock) {
  weir::Job job;
  // One source, so that the stock comes first.
  const auto start = job.from({0});
  const auto stocks = start.map([](int) { return Stock{"tea", 3}; });
  const auto orders = start.map([](int) { return Order{7, "tea"}; });
  const auto join = job.add<weir::Join<Order, Stock, Priced>>(
      "join", weir::JoinSide<Order>{weir::sliding(weir::Count(0)), &Order::item},
      weir::JoinSide<Stock>{weir::sliding(weir::Count(1000)), &Stock::name},
      [](Priced& out, const Order& order, const Stock& stock) { out = {order.id, stock.price}; });
  orders.to(join.in<0>());
  stocks.to(join.in<1>());
  std::vector<Priced> priced;
  weir::Stream(orders.graph(), join.out()).into(priced);
  job.run();
  EXPECT_THAT(priced, testing::ElementsAre(testing::FieldsAre(7, 3)));
}

}  // namespace
}  // namespace weir::test::manual
