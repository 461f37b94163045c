// The expected rows are those that Flink 2.2 gives, unless a test says that it fails.

#include "sql/connectors/tables.h"

namespace weir::sql {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class SqlCsv : public WithFiles {
 protected:
  Lines read(Columns columns, const std::string& text, const Settings& settings = {}) {
    return rowsOf(fileOf("csv", std::move(columns), text, settings));
  }

  const Columns pair_{{"id", Type::Int}, {"name", Type::string()}};
  const Settings lenient_{{"csv.ignore-parse-errors", "true"}};
};

TEST_F(SqlCsv, KeepsStringsAsTheyAre) {
  EXPECT_THAT(
      read(pair_, "1,\n2, padded \n3,NA\n4,'=1+1\n5,\"say \"\"hi\"\"\"\n6, \"b\"\n7,a;b\n"),
      ElementsAre("1,", "2, padded ", "3,NA", "4,'=1+1", "5,say \"hi\"", "6, \"b\"", "7,a;b"));
}

TEST_F(SqlCsv, TakesOnlyTheNullLiteralForNull) {
  EXPECT_THAT(read(pair_, "1,\n2,\"\"\n,\n4,NA\n", {{"csv.null-literal", ""}}),
              ElementsAre("1,null", "2,null", "null,null", "4,NA"));
  EXPECT_THAT(read(pair_, "-1,-1\n2,\n", {{"csv.null-literal", "-1"}}),
              ElementsAre("null,null", "2,"));
}

TEST_F(SqlCsv, ReadsEachType) {
  const Columns columns{{"d", Type::Date},
                        {"t", {Type::Time, 3}},
                        {"ts", {Type::Timestamp, 3}},
                        {"z", {Type::TimestampLtz, 6}},
                        {"p", {Type::Decimal, 5, 2}},
                        {"b", Type::bytes()},
                        {"ok", Type::Boolean}};
  EXPECT_THAT(
      read(columns,
           "2024-02-29,23:59:59.5,2024-02-29 01:02:03.456789,2024-02-29 "
           "01:02:03.456789Z,1.005,aGk=,TRUE\n"
           "9999-12-31,01:02,9999-12-31 23:59:59.999,0001-01-01 00:00:00Z,-1e2,,false\n"),
      ElementsAre(
          "2024-02-29,23:59:59.500,2024-02-29 01:02:03.456,2024-02-29 "
          "01:02:03.456789Z,1.01,aGk=,true",
          "9999-12-31,01:02:00,9999-12-31 23:59:59.999,0001-01-01 00:00:00Z,-100.00,,false"));
}

TEST_F(SqlCsv, SplitsArraysAndRows) {
  const Columns columns{{"xs", Type::arrayOf(Type::string())},
                        {"r", Type::rowOf({"a", "b"}, {Type::Int, Type::string()})}};
  EXPECT_THAT(read(columns, "a; b;,1;x\n,2;\nn/a;z,n/a\n", {{"csv.null-literal", "n/a"}}),
              ElementsAre("[a, b,],{a:1,b:x}", "[],{a:2,b:}", "[null,z],null"));
}

TEST_F(SqlCsv, HeedsTheDialect) {
  EXPECT_THAT(read(pair_, "1\t\"q\r\n",
                   {{"csv.field-delimiter", "\\t"}, {"csv.disable-quote-character", "true"}}),
              ElementsAre("1,\"q"));
  EXPECT_THAT(read(pair_, "1,a\\,b\\x\\n\n", {{"csv.escape-character", "\\"}}),
              ElementsAre("1,a,bx\\n"));
  EXPECT_THAT(read(pair_, "# top\n1,a\n#2,b\n3,#c\n", {{"csv.allow-comments", "true"}}),
              ElementsAre("1,a", "3,#c"));
}

TEST_F(SqlCsv, IgnoresParseErrorsFieldByField) {
  EXPECT_THAT(read(pair_, "x,a\n2\n\n4,d,e\n5,f,\n2.0,g\n\"1,000\",h\n", lenient_),
              ElementsAre("null,a", "2,null", "null,null", "5,f", "null,g", "null,h"));
}

TEST_F(SqlCsv, TakesAnEmptyLineOfOneColumnForARow) {
  EXPECT_THAT(read({{"s", Type::string()}}, "s\n\nb\r\n\r\nc"), ElementsAre("s", "", "b", "", "c"));
}

// Flink fails on these.
TEST_F(SqlCsv, ReadsAHeaderAnEmptyNumberAndIsoTimes) {
  EXPECT_THAT(read(pair_, "id,name\n,a\n"), ElementsAre("null,a"));
  EXPECT_THAT(read(pair_, "Name,other,ID\na,x,1\n"), ElementsAre("1,a"));
  EXPECT_THAT(read(pair_, "number,word\n1,a\n", {{"csv.header", "true"}}), ElementsAre("1,a"));
  EXPECT_THAT(read({{"a", {Type::Timestamp, 3}}, {"b", {Type::TimestampLtz, 3}}},
                   "2024-02-29T01:02:03Z,2024-02-29T01:02:03+01:00\n"),
              ElementsAre("2024-02-29 01:02:03,2024-02-29 00:02:03Z"));
}

TEST_F(SqlCsv, StopsAtABadRow) {
  const auto failure = [&](const Type& type, const std::string& text) {
    return failureOf(fileOf("csv", {{"a", Type::Int}, {"b", type}}, "1,\n2," + text + '\n'));
  };
  EXPECT_THAT(failure(Type::Boolean, "maybe"),
              HasSubstr(":2: column \"b\": \"maybe\" is not true"));
  EXPECT_THAT(failure(Type::Int, "NA"), HasSubstr("is not a number"));
  EXPECT_THAT(failure(Type::TinyInt, "128"), HasSubstr("-128 to 127"));
  EXPECT_THAT(failure(Type::Double, "\"1,5\""), HasSubstr("with the option 'decimal-mark'"));
  EXPECT_THAT(failure({Type::Decimal, 3, 1}, "99.95"), HasSubstr("overflows"));
  EXPECT_THAT(failure(Type::Date, "03/04/2024"), HasSubstr("is not a date"));
  EXPECT_THAT(failure(Type::Int, "3,4"), testing::AllOf(HasSubstr("has 3 fields instead of 2"),
                                                        HasSubstr("'bad-rows' = 'skip'")));
}

TEST_F(SqlCsv, ReadsOnlyTheColumnsThatAreWanted) {
  const StoredTable table = fileOf("csv", pair_, "x,a\ny,b\n");
  EXPECT_THAT(rowsOf(table, {{1}}), ElementsAre("a", "b"));
  EXPECT_THAT(rowsOf(table, std::vector<std::size_t>()), ElementsAre("", ""));
  const StoredTable ragged = fileOf("csv", pair_, "1,a\n2\n");
  EXPECT_THAT(test::messageOf<Error>([&] { rowsOf(ragged, std::vector<std::size_t>()); }),
              HasSubstr("has 1 field instead of 2"));
}

TEST_F(SqlCsv, TakesWeirsOwnOptions) {
  const Columns columns{{"at", {Type::TimestampLtz, 0}}, {"price", {Type::Decimal, 8, 2}}};
  EXPECT_THAT(read(columns, "title\n01.07.2024 12:00;1.234,5\nnonsense\n",
                   {{"csv.field-delimiter", ";"},
                    {"csv.skip-lines", "1"},
                    {"time-format", "%d.%m.%Y %H:%M"},
                    {"time-zone", "Europe/Berlin"},
                    {"csv.decimal-mark", "comma"},
                    {"bad-rows", "skip"}}),
              ElementsAre("2024-07-01 10:00:00Z,1234.50"));
}

TEST_F(SqlCsv, ReadsAnInstantWithNoZoneInTheSessions) {
  StoredTable table = fileOf("csv", {{"a", {Type::Timestamp, 0}}, {"b", {Type::TimestampLtz, 0}}},
                             "2024-07-01 12:00:00,2024-07-01 12:00:00\n");
  table.zone = Zone::named("GMT-03:30").value();
  EXPECT_THAT(rowsOf(table), ElementsAre("2024-07-01 12:00:00,2024-07-01 15:30:00Z"));
}

TEST_F(SqlCsv, RawTakesEachLineAsItIs) {
  EXPECT_THAT(rowsOf(fileOf("raw", {{"s", Type::string()}}, "a,b\n\n \"c\" \r\n#d")),
              ElementsAre("a,b", "", " \"c\" ", "#d"));
  EXPECT_THAT(rowsOf(fileOf("raw", {{"b", Type::bytes()}}, "hi\xFF\n")), ElementsAre("aGn/"));
}

}  // namespace
}  // namespace weir::sql
