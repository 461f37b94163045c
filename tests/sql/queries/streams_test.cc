// What Weir adds to Flink's SQL, and what the recorded cases do not reach.

#include <gmock/gmock.h>

#include "sql/queries/script.h"
#include "support/errors.h"

namespace weir::sql {
namespace {

using testing::HasSubstr;
using testing::Not;

/// The table `t` has the columns k, v and ts, which is `s` seconds after 1970.
class Streams : public testing::Test {
 protected:
  void fill(const std::string& rows, const std::string& delay = "0") {
    folder_.write("t.csv", rows);
    table_ =
        "CREATE TABLE t (k STRING, v INT, s INT, ts AS TO_TIMESTAMP_LTZ(s, 0), pt AS PROCTIME(), "
        "WATERMARK FOR ts AS ts - INTERVAL '" +
        delay + "' SECOND) WITH ('connector' = 'filesystem', 'path' = 't.csv', 'format' = 'csv');";
  }
  /// Its rows, with blanks between.
  std::string rowsOf(const std::string& query, Mode mode = Mode::Streaming) const {
    std::string text;
    for (const std::string& line : linesOf(resultOf(query, {mode}, table_))) text += ' ' + line;
    return text.substr(std::min(text.find(' ', 1), text.size() - 1) + 1);
  }
  static std::string perTenSeconds(const std::string& columns, const std::string& query) {
    return "SELECT " + columns + " FROM TUMBLE((" + query +
           "), DESCRIPTOR(ts), INTERVAL '10' SECOND) GROUP BY window_start, window_end";
  }

  WorkFolder folder_;
  std::string table_;
};

TEST_F(Streams, RowsThatTieWithTheWatermarkAreLateOnlyInFlinksMode) {
  fill("a,1,1\na,2,1\na,4,2\n");
  const std::string query = "SELECT SUM(v) OVER (ORDER BY ts) FROM t";
  EXPECT_EQ(rowsOf(query), "3 3 7");
  EXPECT_EQ(rowsOf(query, Mode::Flink), "1 5");
}

TEST_F(Streams, StateExpiresByEventTimeButNotInAWholeTableNorInFlinksMode) {
  fill("a,1,0\nb,1,7200\nb,1,7201\na,1,7202\n");
  const std::string query =
      "SET 'table.exec.state.ttl' = '1 h'; SELECT * FROM (SELECT k, COUNT(*) FROM t GROUP BY k) "
      "WHERE k || '' = 'a'";
  EXPECT_EQ(rowsOf(query), "+I,a,1 +I,a,1");
  EXPECT_EQ(rowsOf(query, Mode::Flink), "+I,a,1 -U,a,1 +U,a,2");
  EXPECT_EQ(rowsOf(query, Mode::Automatic), "a,2");
}

TEST_F(Streams, ALateRowIsJoinedWithWhatIsStillKept) {
  fill("a,1,10\nb,2,20\na,3,12\nc,4,1\n", "1");
  EXPECT_EQ(rowsOf("SELECT a.v, b.v FROM t a LEFT JOIN t b ON a.k = b.k AND b.ts BETWEEN a.ts - "
                   "INTERVAL '1' MINUTE AND a.ts - INTERVAL '1' SECOND ORDER BY 1",
                   Mode::Automatic),
            "1, 2, 3,1 4,");
  EXPECT_EQ(
      rowsOf("SELECT a.v, b.v FROM t a ASOF LEFT JOIN (SELECT * FROM t WHERE v = 1) b ON a.k = b.k "
             "AND a.ts >= b.ts ORDER BY 1",
             Mode::Automatic),
      "1,1 2, 3,1 4,");
}

TEST_F(Streams, ATimeOutlivesOperatorsThatGoByAnotherNearIt) {
  fill("a,1,1\na,2,9\na,3,17\na,4,25\na,5,60\n");
  const std::string next = ".ts + INTERVAL '1' SECOND AND ", most = ".ts + INTERVAL '8' SECOND";
  const std::string chain = " FROM t a JOIN t b ON a.k = b.k AND b.ts BETWEEN a" + next + 'a' +
                            most + " JOIN t c ON b.k = c.k AND c.ts BETWEEN b" + next + 'b' + most;
  EXPECT_EQ(rowsOf(perTenSeconds("SUM(v)", "SELECT a.ts, c.v" + chain)), "7");
  EXPECT_EQ(rowsOf(perTenSeconds("SUM(v)", "SELECT c.ts, c.v" + chain)), "3 4");
  EXPECT_EQ(
      rowsOf(perTenSeconds("SUM(n)", "SELECT a.ts, COUNT(*) OVER (ORDER BY c.ts) AS n" + chain)),
      "3");
}

TEST_F(Streams, EventTimeOutlivesOperatorsThatGoByArrival) {
  fill("a,1,1\nb,2,9\na,3,17\nc,4,25\n");
  EXPECT_EQ(
      rowsOf(perTenSeconds(
          "SUM(v)", "SELECT * FROM t QUALIFY ROW_NUMBER() OVER (PARTITION BY k ORDER BY pt) = 1")),
      "3 4");
  EXPECT_EQ(rowsOf(perTenSeconds(
                "SUM(n)", "SELECT ts, COUNT(*) OVER (PARTITION BY k ORDER BY pt) AS n FROM t")),
            "2 2 1");
}

TEST_F(Streams, BothSidesOfAWindowJoinKeepTheirWindows) {
  fill("a,1,1\na,2,9\na,3,17\n");
  EXPECT_EQ(
      rowsOf(
          "CREATE VIEW w AS SELECT * FROM TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '10' SECOND); "
          "SELECT COUNT(*) FROM w l JOIN w r ON l.window_start = r.window_start AND l.window_end "
          "= r.window_end GROUP BY r.window_start, r.window_end"),
      "4 1");
}

TEST_F(Streams, AnUpdateAlwaysFollowsItsRetraction) {
  fill("a,1,1\na,2,2\nb,7,3\n");
  EXPECT_EQ(rowsOf("SELECT v FROM t ORDER BY v DESC LIMIT 2 OFFSET 1"), "+I,1 -D,1 +I,2 +I,1");
}

TEST_F(Streams, AKeyedSinkGetsEachKeysNewRowOrItsDeletion) {
  fill("a,1,1\nb,1,2\na,2,3\na,4,4\n");
  const auto upsertsOf = [&](const std::string& query) {
    Interpreter interpreter(Mode::Streaming);
    const auto statements = interpreter.parse("", table_ + query, {});
    interpreter.take(statements[0], {});
    interpreter.addResult(
        *std::get<syntax::Run>(statements[1].content).query, [](Binder&, Target& target) {
          target.writer.emplace(resultWriter(ResultFormat::Csv, "out")).mode = ChangeMode::Upserts;
          target.primaryKey = {target.query.columns[0].id};
        });
    Graph graph;
    interpreter.plan({}).addTo(graph);
    graph.run({.batchSize = 1});
    return folder_.read("out");
  };
  EXPECT_EQ(upsertsOf("SELECT k, SUM(v) AS n FROM t GROUP BY k HAVING n < 5"),
            "op,k,n\n+I,a,1\n+I,b,1\n+U,a,3\n-D,a,3\n");
  // The key is not the query's own, so an update may move a row to another.
  EXPECT_EQ(upsertsOf("SELECT SUM(v) AS s, k FROM t WHERE k = 'a' AND v < 4 GROUP BY k"),
            "op,s,k\n+I,1,a\n-D,1,a\n+I,3,a\n");
}

TEST_F(Streams, AColumnDoesNotHideTheKindOfAChange) {
  EXPECT_EQ(resultOf("SELECT COUNT(*) AS op FROM (VALUES 1)", {Mode::Flink, ResultFormat::Json}),
            "{\"op\":\"+I\",\"op0\":1}\n");
}

TEST_F(Streams, AnOuterJoinWhosePaddingIsFilteredOutDoesNotChange) {
  fill("a,1,1\nb,2,2\nc,3,3\n");
  const std::string join = "SELECT a.k FROM t a FULL JOIN t b ON a.v = b.v + 1 WHERE ";
  EXPECT_EQ(rowsOf(join + "a.v > 0 AND (b.k IN ('a', 'z') OR b.v + 1 = 3)"), "b c");
  EXPECT_EQ(rowsOf(join + "a.k IS NOT NULL AND b.v BETWEEN 2 AND 9"), "c");
  EXPECT_EQ(rowsOf(join + "a.v > 0 AND (b.v = 1 OR b.v IS NULL) ORDER BY 1", Mode::Automatic),
            "a b");
}

TEST_F(Streams, ARowThatIsFilteredOutHoldsNoSessionOpen) {
  fill("a,1,1\na,0,4\na,2,7\n");
  EXPECT_EQ(
      rowsOf("SELECT SUM(v) FROM SESSION(TABLE t, DESCRIPTOR(ts), INTERVAL '4' SECOND) WHERE v > 0 "
             "GROUP BY window_start, window_end"),
      "1 2");
}

TEST_F(Streams, AnyStringOrNullIsTheKeyOfAWindow) {
  fill("a,1,1\n,2,2\nn,4,3\nn,8,4\n");
  EXPECT_EQ(rowsOf("SELECT o IS NULL, SUM(v) FROM TUMBLE((SELECT *, NULLIF(k, 'n') AS o FROM t), "
                   "DESCRIPTOR(ts), "
                   "INTERVAL '9' SECOND) GROUP BY window_start, window_end, o"),
            "false,1 false,2 true,12");
}

TEST_F(Streams, AJoinExpiresOnlyIfBothItsTablesDo) {
  fill("a,1,1\n");
  const auto planWith = [&](const std::string& hint) {
    return plansOf(
        table_ + "SELECT /*+ STATE_TTL(" + hint + ") */ a.v FROM t a JOIN t b ON a.k = b.k",
        Mode::Streaming);
  };
  EXPECT_THAT(planWith("'a' = '1 h', 'b' = '1 d'"), HasSubstr("expire"));
  EXPECT_THAT(planWith("'a' = '1 h'"), Not(HasSubstr("expire")));
  EXPECT_THAT(test::messageOf<Mistake>([&] { planWith("'c' = '1 h'"); }),
              HasSubstr("no table \"c\""));
}

TEST_F(Streams, ALookupMayNameTheProcessingTimeOfItsTable) {
  fill("a,1,1\n");
  EXPECT_EQ(rowsOf("SELECT v FROM (VALUES 'a', 'z') l(x) JOIN t FOR SYSTEM_TIME AS OF pt ON x = k"),
            "1");
}

TEST_F(Streams, BracketsInAPatternChangeNothing) {
  fill("a,1,1\na,2,2\na,3,3\n");
  EXPECT_EQ(
      rowsOf("SELECT * FROM t MATCH_RECOGNIZE (ORDER BY ts MEASURES C.v AS v PATTERN (A (B C)) "
             "DEFINE A AS v = 1)"),
      "3");
}

TEST_F(Streams, ALimitEndsAnEndlessJob) {
  table_ =
      "CREATE TABLE g (n INT) WITH ('connector' = 'datagen', 'fields.n.min' = '4', 'fields.n.max' "
      "= '4');";
  EXPECT_EQ(rowsOf("SELECT n FROM g LIMIT 2"), "4 4");
  EXPECT_EQ(resultOf("SELECT n FROM g LIMIT 0", {}, table_), "n\n");
  EXPECT_EQ(rowsOf("SELECT SUM(n) FROM (SELECT n FROM g LIMIT 3)", Mode::Automatic), "12");
}

TEST_F(Streams, APlanReadsATableOnceAndSaysWhatItKeepsForEver) {
  table_ =
      "CREATE TABLE g (n INT, m INT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts) WITH ('connector' = "
      "'datagen');";
  const std::string join = "EXPLAIN SELECT a.n FROM g a JOIN g b ON a.n = b.n";
  const std::string plan = resultOf(join, {}, table_);
  EXPECT_THAT(plan, HasSubstr("for ever"));
  EXPECT_THAT(plan, Not(HasSubstr("g-2")));
  EXPECT_THAT(resultOf(join + " AND a.ts = b.ts", {}, table_), Not(HasSubstr("for ever")));
}

}  // namespace
}  // namespace weir::sql
