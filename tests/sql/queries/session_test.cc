#include "weir/sql/session.h"

#include <gmock/gmock.h>

#include "support/errors.h"
#include "weir/pipeline/job.h"

namespace weir::sql {
namespace {

using namespace std::chrono_literals;
using test::messageOf;
using testing::ElementsAre;
using testing::HasSubstr;

struct Sale {
  Timestamp time;
  std::string shop;
  std::optional<std::int32_t> cents;
};
WEIR_FIELDS(Sale, time, shop, cents);

struct Total {
  std::int64_t cents = 0;
  std::string shop;
  bool operator==(const Total&) const = default;
};
WEIR_FIELDS(Total, cents, shop);

struct Product {
  struct State {
    std::int64_t value = 1;
    friend WEIR_FIELDS(State, value);
  };
  static void add(State& state, const std::int64_t& factor) { state.value *= factor; }
  static void merge(State& state, const State& other) { state.value *= other.value; }
  static std::int64_t result(const State& state) { return state.value; }
};

class Host : public testing::Test {
 protected:
  void start(Mode mode) {
    const auto sales = job_.from<Sale>({{Timestamp(1s), "a", 2},
                                        {Timestamp(2s), "b", 3},
                                        {Timestamp(3s), "a", {}},
                                        {Timestamp(11s), "a", 5}});
    sql_.emplace(job_, mode)
        .addTable("sales", sales.eventTime(&Sale::time), {.timeColumn = "time", .isFinite = true});
  }

  template <class T>
  std::vector<T> rowsOf(const std::string& query, const Parameters& parameters = {}) {
    std::vector<T> rows;
    sql_->query<T>(query, parameters).into(rows);
    sql_.reset();
    job_.run();
    return rows;
  }

  Job job_;
  std::optional<Session> sql_;
};

TEST_F(Host, AStructTakesTheColumnsOfItsMembersNames) {
  start(Mode::Streaming);
  EXPECT_THAT(
      rowsOf<Total>("SELECT shop, SUM(cents) AS cents FROM TUMBLE(TABLE sales, DESCRIPTOR(`time`), "
                    "INTERVAL '10' SECOND) GROUP BY window_start, window_end, shop"),
      ElementsAre(Total{2, "a"}, Total{3, "b"}, Total{5, "a"}));
}

TEST_F(Host, AResultThatChangesIsAStreamOfChanges) {
  start(Mode::Streaming);
  const std::string query =
      "SELECT shop, SUM(cents) AS cents FROM sales WHERE shop = ${shop} GROUP BY shop";
  EXPECT_THAT(messageOf<UsageError>([&] { sql_->query<Total>(query, {{"shop", "a"}}); }),
              HasSubstr("takes rows back"));
  using enum ChangeKind;
  using Changed = Change<Total>;
  EXPECT_THAT(rowsOf<Changed>(query, {{"shop", "a"}}),
              ElementsAre(Changed{Insert, {2, "a"}}, Changed{Retract, {2, "a"}},
                          Changed{Update, {7, "a"}}));
}

TEST_F(Host, ItsFunctionsSeeNullOnlyIfTheyAskForIt) {
  start(Mode::Automatic);
  sql_->addFunction("twice", [](std::int64_t n) { return 2 * n; });
  sql_->addFunction("words",
                    [](std::optional<std::int32_t> n) { return n ? std::to_string(*n) : "none"; });
  EXPECT_THAT(rowsOf<Texts>("SELECT TWICE(cents), words(cents) FROM sales WHERE shop = 'a'"),
              ElementsAre(Texts{"4", "2"}, Texts{std::nullopt, "none"}, Texts{"10", "5"}));
}

TEST_F(Host, ItsAggregateIsMergedAcrossAWindowsSlices) {
  start(Mode::Automatic);
  sql_->addAggregate<std::int64_t>("product", Product());
  EXPECT_THAT(rowsOf<std::int64_t>(
                  "SELECT product(cents) FROM HOP(TABLE sales, DESCRIPTOR(`time`), INTERVAL "
                  "'10' SECOND, INTERVAL '20' SECOND) GROUP BY window_start, window_end"),
              ElementsAre(6, 30, 5));
}

TEST_F(Host, ItLearnsOfColumnsAndMistakesBeforeTheJobRuns) {
  start(Mode::Automatic);
  sql_->execute("CREATE VIEW euros AS SELECT shop, cents / 100.0E0 AS euros FROM sales");
  const std::vector<ColumnInfo> columns = sql_->columnsOf("SELECT * FROM euros");
  ASSERT_EQ(columns.size(), 2);
  EXPECT_EQ(columns[1].name + ' ' + columns[1].type, "euros DOUBLE");
  EXPECT_THAT(sql_->explain("SELECT DISTINCT shop FROM euros"), HasSubstr("distinct rows by shop"));
  EXPECT_THAT(messageOf<UsageError>([&] { sql_->query<Total>("SELECT shop FROM sales"); }),
              HasSubstr("no column for the member \"cents\""));
  EXPECT_THAT(
      messageOf<UsageError>([&] { sql_->query<Total>("SELECT shop, shop AS cents FROM sales"); }),
      HasSubstr("convert it with CAST"));
  EXPECT_THAT(messageOf<Error>([&] { rowsOf<Total>("SELECT shop, cents FROM sales"); }),
              HasSubstr("make its member a std::optional"));
}

}  // namespace
}  // namespace weir::sql
