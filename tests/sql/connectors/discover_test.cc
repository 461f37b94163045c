#include <sys/stat.h>

#include <fstream>
#include <thread>

#include "sql/connectors/tables.h"

namespace weir::sql {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class SqlDiscovery : public WithFiles {
 protected:
  void discoverAt(const std::string& path, const Settings& further = {}) {
    table_ = tableOf({}, {{"connector", "filesystem"}, {"path", path}}, further);
    discoverColumns(table_);
  }

  /// As "id BIGINT, name STRING".
  std::string discover(const std::string& text, const Settings& further = {}) {
    discoverAt(dir_.write("data.csv", text), further);
    std::string columns;
    for (const StoredColumn& column : table_.columns)
      columns += (columns.empty() ? "" : ", ") + column.name + ' ' + column.type.text();
    return columns;
  }

  StoredTable table_;
};

TEST_F(SqlDiscovery, FindsTheTypesOfCsv) {
  EXPECT_EQ(
      discover("id,zip,price,ok,day,at,utc,country\n"
               "1,01234,2,yes,2024-02-29,2024-02-29 01:02:03,2024-02-29T01:02:03.000004+01:00,NA\n"
               "NA,99999,2.5,no,2024-03-01,2024-03-01 00:00:00,,\n"),
      "id BIGINT, zip STRING, price DOUBLE, ok BOOLEAN, day DATE, at TIMESTAMP(3), utc "
      "TIMESTAMP_LTZ(6), country STRING");
  EXPECT_THAT(
      rowsOf(table_),
      ElementsAre("1,01234,2,true,2024-02-29,2024-02-29 01:02:03,2024-02-29 00:02:03.000004Z,NA",
                  "null,99999,2.5,false,2024-03-01,2024-03-01 00:00:00,null,null"));
}

TEST_F(SqlDiscovery, ReadsAColumnAlikeWhicheverOthersAreRead) {
  EXPECT_EQ(
      discover("Sales by day\n\nday;units;price\n13.01.2024;1.200;2,5\n01.02.2024;1.300;3,25\n"),
      "day DATE, units BIGINT, price DOUBLE");
  EXPECT_THAT(rowsOf(table_, {{1}}), ElementsAre("1200", "1300"));
  EXPECT_THAT(rowsOf(table_, std::vector<std::size_t>()), ElementsAre("", ""));
}

TEST_F(SqlDiscovery, TakesTheEndsOfTheCalendarForDates) {
  EXPECT_EQ(discover("from,to\n0001-01-01,2024-02-29 12:00:00\n2024-02-29,9999-12-31 23:59:59\n"),
            "from DATE, to TIMESTAMP(3)");
  EXPECT_THAT(rowsOf(table_),
              ElementsAre("0001-01-01,2024-02-29 12:00:00", "2024-02-29,9999-12-31 23:59:59"));
}

TEST_F(SqlDiscovery, SeesARareValueFarDown) {
  std::string text = "a,b,c\n";
  for (int i = 0; i < 20'000; ++i) text += std::to_string(i) + ",7,01/02/2024\n";
  EXPECT_EQ(discover(text + "0.5,none,13/02/2024"), "a DOUBLE, b STRING, c DATE");
  EXPECT_EQ(rowsOf(table_, {{2}}).front(), "2024-02-01");
}

TEST_F(SqlDiscovery, LosesNoRowAndGuessesNoReading) {
  EXPECT_EQ(
      discover(
          "day,n,due\n2024-01-01,1,03/04/2024\n2024-01-02,2,03/04/2024\n,3,03/04/2024\nTotal,6,\n"),
      "day STRING, n BIGINT, due STRING");
  EXPECT_EQ(rowsOf(table_).size(), 4);
  discover("a,b\n1,2\n3,4\n5\n6,7\n");
  EXPECT_THAT(failureOf(table_), HasSubstr(":4: the row \"5\" has 1 field"));
}

TEST_F(SqlDiscovery, StopsAtAValueThatItsTypeWouldChange) {
  dir_.write("a1.csv", "n,day,at\n1,2024-01-01,2024-01-01 10:00:00\n");
  discoverAt(dir_.path("a?.csv"));
  const auto failure = [&](const std::string& row) {
    dir_.write("a2.csv", "n,day,at\n" + row + '\n');
    return failureOf(table_);
  };
  EXPECT_THAT(failure("1.5,,"), HasSubstr("is not a whole number"));
  EXPECT_THAT(failure("1,2024-01-01 10:00,"), HasSubstr("has a time of day"));
  EXPECT_THAT(failure("1,,2024-01-01 10:00:00.0001"), HasSubstr("more than the 3 digits"));
  EXPECT_THAT(failure("1,,2024-01-01 10:00:00+02:00"), HasSubstr("has an offset"));
}

TEST_F(SqlDiscovery, NamesColumnsThatHaveNoNameOfTheirOwn) {
  EXPECT_EQ(discover("1,a\n2,b\n"), "column1 BIGINT, column2 STRING");
  EXPECT_THAT(rowsOf(table_, {{1}}), ElementsAre("a", "b"));
  EXPECT_EQ(discover(",x,x\n0,5,6\n1,7,8\n"), "x BIGINT, x_2 BIGINT");
  EXPECT_THAT(rowsOf(table_), ElementsAre("5,6", "7,8"));
  EXPECT_EQ(discover("a,b\n"), "a STRING, b STRING");
  EXPECT_THAT(rowsOf(table_), ElementsAre());
}

TEST_F(SqlDiscovery, AddsATimeWhosePartsStandApart) {
  EXPECT_EQ(discover("Date,Time,n\n2024-02-29,10:30:00,1\n"),
            "Date DATE, Time STRING, n BIGINT, datetime TIMESTAMP(3)");
  EXPECT_THAT(rowsOf(table_), ElementsAre("2024-02-29,10:30:00,1,2024-02-29 10:30:00"));
}

TEST_F(SqlDiscovery, HeedsTheTablesOwnOptions) {
  EXPECT_EQ(
      discover(
          "day,n\n03/04/2024 12:00,none\n04/04/2024 12:00,2\n",
          {{"date-order", "month-first"}, {"time-zone", "-02:00"}, {"csv.null-literal", "none"}}),
      "day TIMESTAMP_LTZ(3), n BIGINT");
  EXPECT_THAT(rowsOf(table_), ElementsAre("2024-03-04 14:00:00Z,null", "2024-04-04 14:00:00Z,2"));
}

TEST_F(SqlDiscovery, NestsJsonAsItIs) {
  EXPECT_EQ(
      discover(R"({"time":1709168523000,"user":{"id":1,"a.b":true},"tags":["x"],"items":[{"n":1}]}
{"time":1709168524000,"user":null,"more":1.5}
)"),
      "time TIMESTAMP_LTZ(3), user ROW<`id` BIGINT, `a.b` BOOLEAN>, tags ARRAY<STRING>, items "
      "STRING, more DOUBLE");
  EXPECT_THAT(rowsOf(table_),
              ElementsAre("2024-02-29 01:02:03Z,{id:1,a.b:true},[x],[{\"n\":1}],null",
                          "2024-02-29 01:02:04Z,null,null,null,1.5"));
}

TEST_F(SqlDiscovery, KnowsAWebServersLog) {
  const std::string line =
      R"(10.0.0.1 - - [29/Feb/2024:01:02:03 +0100] "GET / HTTP/1.1" 200 - "-" "curl")";
  EXPECT_THAT(discover(line + '\n' + line + '\n'),
              HasSubstr("time TIMESTAMP_LTZ(3), request STRING"));
  EXPECT_THAT(rowsOf(table_, {{0, 3, 8}}), testing::Each("10.0.0.1,2024-02-29 00:02:03Z,200"));
  EXPECT_EQ(rowsOf(table_, std::vector<std::size_t>()).size(), 2);
}

TEST_F(SqlDiscovery, ReadsAPipeOnce) {
  ASSERT_EQ(mkfifo(dir_.path("pipe").c_str(), 0600), 0);
  const std::jthread writer([&] { std::ofstream(dir_.path("pipe")) << "id,name\n1,a\n2,b\n"; });
  discoverAt(dir_.path("pipe"));
  EXPECT_THAT(rowsOf(table_), ElementsAre("1,a", "2,b"));
}

TEST_F(SqlDiscovery, RefusesAFileThatIsNotThere) {
  EXPECT_THAT(test::messageOf<Mistake>([&] { discoverAt(dir_.path("none.csv")); }),
              HasSubstr("none.csv"));
}

}  // namespace
}  // namespace weir::sql
