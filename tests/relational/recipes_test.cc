// The jobs of docs/recipes.md, docs/joins.md and docs/changes.md.

#include <gmock/gmock.h>

#include "support/rows.h"
#include "support/temp_dir.h"

namespace weir::test::recipes {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

struct Order {
  weir::Timestamp time;
  int id = 0;
  std::string customer;
  double amount = 0;
};
WEIR_FIELDS(Order, time, id, customer, amount);

struct Payment {
  weir::Timestamp time;
  int order = 0;
};
WEIR_FIELDS(Payment, time, order);

struct Customer {
  std::string name, country;
};
WEIR_FIELDS(Customer, name, country);

class Recipes : public testing::Test {
 protected:
  std::vector<int> idsOf(const Stream<Order>& result) {
    std::vector<int> ids;
    result.forEach([&](const Order& order) { ids.push_back(order.id); });
    job.run();
    return ids;
  }

  std::string written() {
    job.run();
    return dir.read("out.csv");
  }

  TempDir dir;
  std::string path = dir.path("out.csv");
  Job job;
  Stream<Order> orders = job.from<Order>({{atSecond(0), 1, "ann", 10},
                                          {atSecond(60), 2, "bob", 25},
                                          {atSecond(120), 3, "ann", 20},
                                          {atSecond(120), 3, "ann", 20}})
                             .eventTime(&Order::time);
};

TEST_F(Recipes, OrdersThatAreNotPaidInTime) {
  const auto payments =
      job.from<Payment>({{atSecond(900), 1}, {atSecond(961), 2}, {atSecond(962), 3}})
          .eventTime(&Payment::time);
  const auto unpaid =
      orders.keyBy(&Order::id).antiJoin(payments.keyBy(&Payment::order), weir::between(0s, 15min));
  EXPECT_THAT(idsOf(unpaid), ElementsAre(2));
}

TEST_F(Recipes, EnrichFromATable) {
  const auto customers = job.from<Customer>({{"ann", "NO"}});
  orders.keyBy(&Order::customer)
      .leftJoin(customers.keyBy(&Customer::name), weir::lookup(),
                [](const Order& order, const Customer* customer) {
                  return std::pair(order.id, customer != nullptr ? customer->country : "unknown");
                })
      .write(weir::csv(path));
  EXPECT_EQ(written(), "1,2\n1,NO\n2,unknown\n3,NO\n3,NO\n");
}

TEST_F(Recipes, DropDuplicates) {
  const auto distinct = orders.keyBy(&Order::id).expireAfter(1h).first();
  EXPECT_THAT(idsOf(distinct), ElementsAre(1, 2, 3));
}

TEST_F(Recipes, RunningTotals) {
  const auto totals = orders.keyBy(&Order::customer).aggregate(weir::sum(&Order::amount));
  totals.write(weir::csv(dir.path("changes.csv")));
  totals.table().write(weir::csv(dir.path("totals.csv")));
  job.run();
  EXPECT_EQ(dir.read("changes.csv"), R"(op,customer,sum_amount
insert,ann,10
insert,bob,25
retract,ann,10
update,ann,30
retract,ann,30
update,ann,50
)");
  EXPECT_EQ(dir.read("totals.csv"), "customer,sum_amount\nbob,25\nann,50\n");
}

TEST_F(Recipes, ALeaderBoard) {
  orders.keyBy(&Order::customer)
      .aggregate(weir::sum(&Order::amount))
      .rank(10, weir::descending([](const auto& total) { return total.value; }))
      .table()
      .write(weir::csv(path));
  EXPECT_EQ(written(), "rank,customer,sum_amount\n1,ann,50\n2,bob,25\n");
}

TEST_F(Recipes, AMovingAverageAndThePreviousValue) {
  orders.keyBy(&Order::customer)
      .over(weir::lastRows(2), weir::mean(&Order::amount), weir::lag(&Order::amount))
      .write(weir::csv(path));
  EXPECT_EQ(written(),
            "time,id,customer,amount,mean_amount,lag_amount\n"
            "1970-01-01T00:00:00Z,1,ann,10,10,\n1970-01-01T00:01:00Z,2,bob,25,25,\n"
            "1970-01-01T00:02:00Z,3,ann,20,15,10\n1970-01-01T00:02:00Z,3,ann,20,20,20\n");
}

}  // namespace
}  // namespace weir::test::recipes
