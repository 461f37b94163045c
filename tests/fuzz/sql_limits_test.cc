// Short scripts that stand for huge plans, and long ones. Work that doubled at each level would
// never end, and unchecked nesting would overflow the stack.

#include <gmock/gmock.h>

#include "support/errors.h"
#include "support/sql_script.h"

namespace weir::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* fromTwoRows = " FROM (VALUES (1), (2)) t(x)";

std::string replaced(const std::string& pattern, char mark, const std::string& replacement) {
  std::string text;
  for (const char c : pattern) c == mark ? text += replacement : text += c;
  return text;
}

/// In each copy, `#` is its number from 1, and `@` the number before.
std::string copies(const std::string& pattern, int count, const std::string& separator = "") {
  std::string text;
  for (int i = 1; i <= count; ++i) {
    if (i > 1) text += separator;
    text += replaced(replaced(pattern, '#', std::to_string(i)), '@', std::to_string(i - 1));
  }
  return text;
}

/// `$` stands for the level within.
std::string nested(const std::string& pattern, int levels, const std::string& innermost) {
  const std::size_t mark = pattern.find('$');
  return copies(pattern.substr(0, mark), levels) + innermost +
         copies(pattern.substr(mark + 1), levels);
}

std::string refusalOf(const std::string& script) {
  const std::string message = messageOf<sql::Mistake>([&] { runScript(script); });
  return message.substr(0, message.find('\n'));
}

std::vector<std::string> answerOf(const std::string& script) { return runScript(script).rows(); }

TEST(SqlLimits, DeepNestingIsRefused) {
  constexpr int levels = 20'000;
  for (const char* pattern :
       {"($)", "NOT $", "- $", "$ + 1", "$ IS NULL", "$[1]", "ABS($)", "ARRAY[$]", "CAST($ AS INT)",
        "CASE WHEN TRUE THEN $ END", "(SELECT $)", "1 IN (SELECT $)", "SUM(1) OVER (ORDER BY $)",
        "COUNT(*) FILTER (WHERE $)"})
    EXPECT_THAT(refusalOf("SELECT " + nested(pattern, levels, "1")), HasSubstr("levels deep"))
        << pattern;
  for (const char* pattern :
       {"SELECT * FROM ($)", "WITH v AS ($) TABLE v", "$ EXCEPT SELECT 1", "SELECT 1 UNION ($)"})
    EXPECT_THAT(refusalOf(nested(pattern, levels, "SELECT 1")), HasSubstr("levels deep"))
        << pattern;
  for (const char* pattern : {"($)", "$, t", "$ JOIN t ON TRUE", "t JOIN ($) ON TRUE"})
    EXPECT_THAT(refusalOf("SELECT 1 FROM " + nested(pattern, levels, "t")),
                HasSubstr("levels deep"))
        << pattern;
  for (const char* pattern : {"ARRAY<$>", "$ ARRAY", "ROW(a $)", "MAP<INT, $>"})
    EXPECT_THAT(refusalOf("SELECT CAST(NULL AS " + nested(pattern, levels, "INT") + ')'),
                HasSubstr("levels deep"))
        << pattern;
  EXPECT_THAT(refusalOf("SELECT 1 GROUP BY " + nested("GROUPING SETS ($)", levels, "()")),
              HasSubstr("levels deep"));
}

TEST(SqlLimits, DepthThatViewsAddUpIsRefused) {
  const auto chain = [](const std::string& item, int count) {
    return "WITH v0 AS (SELECT x" + std::string(fromTwoRows) + ')' +
           copies(", v# AS (SELECT " + item + " AS x FROM v@)", count) + " TABLE v" +
           std::to_string(count);
  };
  EXPECT_THAT(refusalOf(chain("x", 1000)), HasSubstr("levels deep"));
  EXPECT_THAT(refusalOf(chain(nested("ARRAY[$]", 20, "x"), 150)), HasSubstr("levels deep"));
  EXPECT_THAT(refusalOf(chain(nested("$ + 0", 100, "x"), 150)), HasSubstr("nested too deeply"));
  EXPECT_THAT(
      refusalOf("CREATE VIEW v0 AS SELECT 1;" + copies("CREATE VIEW v# AS TABLE v@;", 1000)),
      HasSubstr("levels deep"));
}

TEST(SqlLimits, PlansThatDoubleAreRefused) {
  EXPECT_THAT(refusalOf("WITH v0 AS (SELECT 1)" +
                        copies(", v# AS (TABLE v@ UNION ALL TABLE v@)", 60) + " TABLE v60"),
              HasSubstr("too large"));
  EXPECT_THAT(refusalOf("CREATE VIEW v0 AS SELECT 1 AS x;" +
                        copies("CREATE VIEW v# AS SELECT a.x FROM v@ a, v@ b;", 60)),
              HasSubstr("too large"));
  EXPECT_THAT(refusalOf("SELECT " + nested("TRUE NOT IN (SELECT $)", 30, "TRUE")),
              HasSubstr("too large"));
  EXPECT_THAT(refusalOf("SELECT " + nested("($ BETWEEN TRUE AND TRUE)", 50, "TRUE")),
              HasSubstr("too large"));
  EXPECT_THAT(refusalOf(nested("SELECT *, * FROM ($)", 40, "SELECT 1")),
              HasSubstr("columns at most"));
  EXPECT_THAT(refusalOf(nested("SELECT ROW(x, x) AS x FROM ($)", 40, "SELECT 1 AS x")),
              HasSubstr("10,000 parts"));
}

TEST(SqlLimits, ExpressionsThatDoubleAreAnswered) {
  const std::string rows = fromTwoRows;
  EXPECT_THAT(answerOf(nested("SELECT x - x AS x FROM ($) WHERE x < 5", 45, "SELECT x" + rows)),
              ElementsAre("0", "0"));
  EXPECT_THAT(
      answerOf("SELECT (" + nested("SELECT y - y AS y FROM ($)", 45, "SELECT x AS y") + ')' + rows),
      ElementsAre("0", "0"));
  EXPECT_THAT(
      answerOf("SELECT x" + rows + " WHERE EXISTS (SELECT 1 FROM (" +
               nested("SELECT y AND y AS y FROM ($)", 45, "SELECT x > 1 AS y") + ") WHERE y)"),
      ElementsAre("2"));
  EXPECT_THAT(
      answerOf("SELECT " + nested("NULLIF($, 2)", 50, "x + 1") + rows + " GROUP BY x ORDER BY x"),
      ElementsAre("NULL", "3"));
}

TEST(SqlLimits, CorrelatedSubqueriesSideBySideDoNotDoubleThePlan) {
  const std::string rows = fromTwoRows, smaller = " FROM (VALUES (1)) u(y) WHERE y < x";
  EXPECT_THAT(answerOf("SELECT " + copies("(SELECT COUNT(*)" + smaller + ')', 30, " + ") + rows +
                       " ORDER BY x"),
              ElementsAre("0", "30"));
  EXPECT_THAT(answerOf("SELECT x" + rows + " WHERE " +
                       copies("1 NOT IN (SELECT COUNT(*)" + smaller + " GROUP BY y)", 10, " AND ")),
              ElementsAre("1"));
}

TEST(SqlLimits, LongListsAreAnsweredOrRefused) {
  const std::string rows = fromTwoRows;
  EXPECT_THAT(
      answerOf("SELECT x" + rows + " WHERE x + 29999 IN (" + copies("#", 30'000, ", ") + ')'),
      ElementsAre("1"));
  EXPECT_THAT(answerOf("SELECT x" + rows + " WHERE " + copies("x = # + 1", 5000, " OR ")),
              ElementsAre("2"));
  EXPECT_THAT(answerOf("SELECT COUNT(*) FROM (VALUES " + copies("(#)", 30'000, ", ") + ')'),
              ElementsAre("30000"));
  EXPECT_THAT(answerOf("SELECT COUNT(*) FROM (" + copies("SELECT #", 300, " UNION ") + ')'),
              ElementsAre("300"));
  EXPECT_THAT(refusalOf(copies("SELECT #", 10'000, " UNION ALL ")), HasSubstr("too large"));
  EXPECT_THAT(refusalOf("SELECT " + copies("(SELECT #)", 2000, ", ")), HasSubstr("too large"));
  EXPECT_THAT(refusalOf("SELECT " + copies("x", 20'000, ", ") + rows),
              HasSubstr("columns at most"));
}

TEST(SqlLimits, TooManyGroupingSetsAreRefused) {
  for (const std::string& keys :
       {"CUBE (" + copies("x + #", 40, ", ") + ')', "ROLLUP (" + copies("x + #", 1000, ", ") + ')',
        copies("CUBE (x)", 40, ", "),
        "GROUPING SETS (" + copies("CUBE (x, x, x, x, x, x, x, x)", 5000, ", ") + ')'})
    EXPECT_THAT(refusalOf("SELECT 1" + std::string(fromTwoRows) + " GROUP BY " + keys),
                HasSubstr("more than 256 grouping sets"));
}

}  // namespace
}  // namespace weir::test
