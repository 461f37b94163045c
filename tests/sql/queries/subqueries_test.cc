// Subqueries and grouping sets in the shapes that need care. The rows are the standard's.

#include <gmock/gmock.h>

#include "support/errors.h"
#include "support/sql_script.h"

namespace weir::sql {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> rowsOverPairs(const std::string& query) {
  return test::runScript("CREATE VIEW t (k, n) AS VALUES (1, 10), (1, 20), (2, 30), (NULL, 40);" +
                         query)
      .rows();
}

std::string refusalOverPairs(const std::string& query) {
  return test::messageOf<Mistake>([&] { rowsOverPairs(query); });
}

TEST(Subqueries, MayReadTheOuterRowInAnyOperator) {
  EXPECT_THAT(rowsOverPairs("SELECT (SELECT SUM(x) FROM (VALUES (k), (n) UNION ALL SELECT 1) v(x)) "
                            "FROM t ORDER BY n"),
              ElementsAre("12", "22", "33", "41"));
  EXPECT_THAT(rowsOverPairs("SELECT (SELECT COUNT(*) FROM t b FULL JOIN t c ON b.n = c.n AND c.k = "
                            "a.k) FROM t a ORDER BY n"),
              ElementsAre("6", "6", "7", "8"));
}

TEST(Subqueries, LeaveAnOuterColumnNullWhereTheyHaveNoRow) {
  EXPECT_THAT(rowsOverPairs("SELECT l.n FROM t a LEFT JOIN LATERAL (SELECT a.n FROM t b WHERE b.k "
                            "> a.k) l ON TRUE ORDER BY a.n"),
              ElementsAre("10", "20", "NULL", "NULL"));
}

TEST(Subqueries, SeeTheKeysOfGroupingSets) {
  EXPECT_THAT(rowsOverPairs("SELECT (SELECT COUNT(*) FROM t b WHERE b.k = a.k) FROM t a GROUP BY "
                            "ROLLUP (k) ORDER BY GROUPING(k), k"),
              ElementsAre("0", "2", "1", "0"));
  EXPECT_THAT(refusalOverPairs("SELECT (SELECT a.n) FROM t a GROUP BY k"),
              HasSubstr("neither a key"));
}

TEST(Subqueries, CannotAggregateTheOuterRowAlone) {
  EXPECT_THAT(refusalOverPairs("SELECT (SELECT SUM(a.n + 1) FROM t b) FROM t a"),
              HasSubstr("reads only the row of the query around it"));
}

TEST(Subqueries, FailOnlyOnRowsThatAnOuterRowAsksFor) {
  EXPECT_THAT(
      rowsOverPairs("SELECT (SELECT n FROM t WHERE k = x) FROM (VALUES 2, 3) v(x) ORDER BY x"),
      ElementsAre("30", "NULL"));
  EXPECT_THAT(
      rowsOverPairs("SELECT (SELECT MAX(60 / (n - 10)) FROM t WHERE k = x) FROM (VALUES 2) v(x)"),
      ElementsAre("3"));
  EXPECT_THAT(test::messageOf<Error>([] {
                rowsOverPairs("SELECT (SELECT n FROM t WHERE k = x) FROM (VALUES 1) v(x)");
              }),
              HasSubstr("more than one row"));
}

TEST(Subqueries, RefuseToReadRandomRowsTwice) {
  const std::string counted = "SELECT (SELECT COUNT(*) FROM t WHERE n < x) FROM ";
  EXPECT_THAT(refusalOverPairs(counted + "(SELECT RAND() AS x FROM t)"), HasSubstr("twice"));
  EXPECT_THAT(refusalOverPairs(counted + "(SELECT n AS x FROM t WHERE RAND() < 0.5)"),
              HasSubstr("twice"));
  EXPECT_THAT(rowsOverPairs(counted + "(SELECT 25 AS x, RAND() AS r)"), ElementsAre("2"));
}

TEST(Subqueries, AreComparedWithTheResultsOfOver) {
  EXPECT_THAT(
      rowsOverPairs("SELECT RANK() OVER (ORDER BY n) IN (SELECT k FROM t) FROM t ORDER BY n"),
      ElementsAre("TRUE", "TRUE", "NULL", "NULL"));
  EXPECT_THAT(
      refusalOverPairs("SELECT k FROM t GROUP BY k HAVING RANK() OVER (ORDER BY k) IN (SELECT 1)"),
      HasSubstr("HAVING cannot hold"));
}

TEST(Grouping, ByAllLeavesOutSubqueriesAndOver) {
  EXPECT_THAT(
      rowsOverPairs(
          "SELECT k, (SELECT 7), RANK() OVER (ORDER BY k), SUM(n) FROM t GROUP BY ALL ORDER BY k"),
      ElementsAre("NULL|7|1|40", "1|7|2|30", "2|7|3|30"));
}

TEST(Grouping, TellsTwoNamesOfOneColumnApart) {
  EXPECT_THAT(rowsOverPairs("SELECT a, b FROM (SELECT n AS a, n AS b FROM t WHERE k = 2) GROUP BY "
                            "ROLLUP (a, b) ORDER BY a, b"),
              ElementsAre("NULL|NULL", "30|NULL", "30|30"));
}

TEST(Grouping, GivesTheTotalOfNoRows) {
  EXPECT_THAT(
      rowsOverPairs(
          "SELECT k, COUNT(*), SUM(n), ARRAY_AGG(n) FROM t WHERE n < 0 GROUP BY ROLLUP (k)"),
      ElementsAre("NULL|0|NULL|NULL"));
}

}  // namespace
}  // namespace weir::sql
