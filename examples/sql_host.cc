// Runs a query that the program is given at run time, over a stream and a function of its own.

#include <iostream>
#include <string>

#include "weir/sql/session.h"
#include "weir/weir.h"

struct Sale {
  std::string shop;
  std::int64_t cents = 0;
};
WEIR_FIELDS(Sale, shop, cents);

struct Total {
  std::string shop;
  std::int64_t gross = 0;
};
WEIR_FIELDS(Total, shop, gross);

int main(int argc, char** argv) {
  const std::string query =
      argc > 1
          ? argv[1]
          : "SELECT shop, SUM(with_tax(cents)) AS gross FROM sales GROUP BY shop ORDER BY shop";
  weir::Job job;
  weir::sql::Session sql(job);
  sql.addTable("sales", job.from<Sale>({{"north", 500}, {"south", 250}, {"north", 1000}}),
               {.isFinite = true});
  sql.addFunction("with_tax", [](std::int64_t cents) { return cents * 120 / 100; });
  sql.query<Total>(query).forEach(
      [](const Total& total) { std::cout << total.shop << ' ' << total.gross << '\n'; });
  job.run();
}
