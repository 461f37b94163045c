// The SPL that the reference pages quote.

#include <gmock/gmock.h>

#include <sstream>

#include "compiler/compile.h"

namespace weir::test {
namespace {

TEST(Manual, ItsProgramIsRight) {
  const char* orders = R"(
namespace shop.orders;
use shop.prices::*;

type Order = rstring item, int32 count;

int32 twice(int32 n) { return 2 * n; }

composite Large(input In; output Out) {
  param expression<int32> $least : 10;
  graph
    stream<In> Out = Filter(In) { param filter : twice(count) >= $least; }
}
)";
  const char* job = R"(namespace shop.orders;
    composite Main { graph stream<Order> All = Beacon() {} stream<Order> Some = Large(All) {} })";
  const compiler::Compilation compilation(
      {{"orders.spl", orders, "/shop"},
       {"job.spl", job, "/shop"},
       {"prices.spl", "namespace shop.prices; type Price = float64;", "/shop"}},
      {.applicationFolder = "/shop"});
  EXPECT_EQ(compilation.diagnostics().render(), "");
}

TEST(Manual, ItsInvocationIsRight) {
  EXPECT_EQ(errorsOf(R"(type T = int32 t; type U = int32 u;
    composite Main { graph
      stream<T> In1 = Beacon() {} stream<T> In2 = Beacon() {} stream<U> In3 = Beacon() {}
      (stream<T> A; stream<U> B as Short) as Name = Custom(In1, In2 as Both; In3) {}
    })"),
            "");
}

TEST(Manual, ItsFileOperatorsAreRight) {
  EXPECT_EQ(errorsOf(R"(composite Main { graph
stream<rstring name, float64 price, int64 row> Prices = FileSource() {
  param file : "prices.csv.gz"; parsing : permissive;
  output Prices : row = TupleNumber();
}
() as Out = FileSink(Prices) {
  param file : "prices-{id}.txt"; format : txt; closeMode : count; tuplesPerFile : 100000u;
}
    })"),
            "");
}

TEST(Manual, ItsWindowsAreRight) {
  std::istringstream clauses(R"(
window In : tumbling, count(100), partitioned, partitionCount(5000);
window In : sliding, time(60.0), count(10);        // eviction, then trigger: count(1) by default
window In : timeInterval, intervalDuration(60.0), creationPeriod(10.0), discardAge(5.0);
)");
  for (std::string clause; std::getline(clauses >> std::ws, clause);) {
    std::string job =
        "composite Main { graph @eventTime(eventTimeAttribute = t)\n"
        "stream<timestamp t, int32 k> In = Beacon() {} stream<int32 n> Out = Aggregate(In) {\n";
    job += clause;
    job += clause.find("partitioned") == std::string::npos ? "\n" : "\nparam partitionBy : k; ";
    EXPECT_EQ(errorsOf(job + "output Out : n = Count(); } }"), "") << clause;
  }
}

}  // namespace
}  // namespace weir::test
