// `weir sql`, with no compiler to be found.

#include <csignal>

#include "cli/shell.h"

namespace weir::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Sql : public Shell {
 protected:
  Sql() {
    environment["CXX"] = "/no/compiler";
    dir.write("t.csv", "k,v\na,1\na,2\nb,7\n");
  }

  /// Runs the first query until it has caught up, adds the row a,4, and resumes with the second.
  Result edit(const std::string& first, const std::string& second, const Words& more = {}) const {
    Words words{"sql", first, "--state", "state", "--until-caught-up"};
    EXPECT_THAT(weir(words), ends(0, "3 rows in"));
    std::ofstream(dir.path("t.csv"), std::ios::app) << "a,4\n";
    words[1] = second;
    words.insert(words.end(), more.begin(), more.end());
    return weir(words);
  }

  static std::string sums(const std::string& columns = "k, COUNT(*) n, SUM(v) s") {
    return "SELECT " + columns + " FROM 't.csv' GROUP BY k";
  }
  static std::string folder(const std::string& name) {
    return "CREATE TABLE " + name + " (n BIGINT) WITH ('connector' = 'filesystem', 'path' = '" +
           name + "', 'format' = 'csv');";
  }
};

TEST_F(Sql, AnswersAQuestionAboutAFile) {
  EXPECT_THAT(weir({"sql", sums() + " ORDER BY 3 DESC"}), prints("k,n,s\nb,1,7\na,2,3\n"));
  EXPECT_THAT(weir({"sql", "SELECT v FROM 't.csv' WHERE k = ${k}", "k=b", "--format", "json"}),
              prints("{\"v\":7}\n"));
  EXPECT_THAT(weir({"sql", "SELECT v FROM 't.csv' WHERE k = ${k}", "k=' OR TRUE --"}),
              prints("v\n"));
  EXPECT_THAT(weir({"sql", "SELECT '=' a, '=1' b"}), prints("a,b\n=,'=1\n"));
  EXPECT_THAT(weir({"sql", "SELECT v FROM 't.csv' LIMIT 1"}), ends(0, " 1 out"));
}

TEST_F(Sql, AMistakeHasItsLineACaretAndAFix) {
  dir.write("job.sql", "SELECT k,\n  vv FROM 't.csv';\n");
  for (const char* command : {"run", "check", "graph"}) {
    EXPECT_THAT(weir({command, "job.sql"}),
                AllOf(ends(2, "job.sql:2:3"), ends(2, "  vv FROM 't.csv';"), ends(2, "^"),
                      ends(2, "k and v")));
  }
  EXPECT_THAT(weir({"sql", "SELECT 1 / (v - 7) FROM 't.csv'"}),
              AllOf(ends(1, "1 / (v - 7)"), ends(1, "v = 7")));
  EXPECT_THAT(weir({"sql", "SELECT SUM(CAST(v AS INT) + 2147483600) FROM 't.csv' GROUP BY k"}),
              AllOf(ends(1, "overflow: SUM("), ends(1, "the group \"a\"")));
}

TEST_F(Sql, ChecksAndDrawsAScriptWithoutRunningIt) {
  dir.write("job.sql", folder("out") + "INSERT INTO out SELECT SUM(v) FROM 't.csv'");
  EXPECT_THAT(weir({"check", "job.sql"}), prints(""));
  EXPECT_THAT(weir({"graph", "job.sql"}).out, HasSubstr("aggregate"));
  EXPECT_FALSE(std::filesystem::exists(dir.path("out")));
}

TEST_F(Sql, AnOutputFileTakesOneResult) {
  EXPECT_THAT(weir({"sql", "SELECT 1 a; SELECT 2 b", "-o", "o.csv"}), ends(2, "only one query"));
  EXPECT_THAT(weir({"sql", "SELECT 1 a; SHOW DATABASES", "-o", "o.csv"}),
              prints("name\ndefault_database\n"));
  EXPECT_EQ(dir.read("o.csv"), "a\n1\n");
  EXPECT_THAT(weir({"sql", "SELECT 1 a, 2 b", "-o", "o.tsv"}), prints(""));
  EXPECT_EQ(dir.read("o.tsv"), "a\tb\n1\t2\n");
}

TEST_F(Sql, ColumnsMayBeReorderedRenamedAndAddedBetweenRuns) {
  EXPECT_THAT(edit(sums(), sums("SUM(v) total, COUNT(*) n, k, SUM(v) * 2 twice")).out,
              testing::EndsWith("-U,3,2,a,6\n+U,7,3,a,14\n"));
  EXPECT_THAT(weir({"state", "state"}).out, HasSubstr("aggregate"));
}

TEST_F(Sql, ANewHavingDeletesARowThatNoLongerPasses) {
  const Result result = edit(sums(), sums() + " HAVING s < 5");
  EXPECT_THAT(result, ends(0, "a new condition"));
  EXPECT_THAT(result.out, testing::EndsWith("-D,a,2,3\n"));
}

TEST_F(Sql, ANewAggregateIsRefusedByName) {
  EXPECT_THAT(edit(sums(), sums("k, COUNT(*) n, SUM(v) s, MAX(v)")),
              AllOf(ends(1, "\"aggregate\" has changed"), ends(1, "MAX(t.csv.v)"),
                    ends(1, "--may-drop-state")));
}

TEST_F(Sql, NoEditTakesBackARowThatWasNotSent) {
  EXPECT_THAT(edit(sums(), sums("k, COUNT(*) n, SUM(v) * 2 s")), ends(1, "\"s\" is now computed"));
}

TEST_F(Sql, ARemovedHavingNeedsTheUsersWord) {
  EXPECT_THAT(edit(sums() + " HAVING s > 5", sums()), ends(1, "changed or removed"));
  EXPECT_THAT(weir({"sql", sums(), "--state", "state", "--until-caught-up", "--may-drop-state",
                    "result-changes"})
                  .out,
              HasSubstr("+U,a,3,7\n"));
}

TEST_F(Sql, AFinishedJobDoesNotPassForAnotherQuery) {
  const auto run = [&](const std::string& sign) {
    return weir({"sql", "SELECT v FROM 't.csv' WHERE v " + sign + " 5", "--state", "state"});
  };
  EXPECT_THAT(run(">"), prints("v\n7\n"));
  EXPECT_THAT(run(">"), ends(0, "an earlier run finished"));
  EXPECT_THAT(run("<"), ends(1, "--fresh"));
}

TEST_F(Sql, AGlobIsReadAsItGrows) {
  const Words words{"sql", "SELECT v FROM 't*.csv'", "--state", "state", "--until-caught-up"};
  EXPECT_THAT(weir(words), prints("v\n1\n2\n7\n"));
  dir.write("t2.csv", "k,v\nc,9\n");
  EXPECT_THAT(weir(words),
              AllOf(ends(0, "resumed"), testing::Field(&Result::out, testing::EndsWith("9\n"))));
}

TEST_F(Sql, AStoppedJobEndsItsScript) {
  dir.write("job.sql",
            "CREATE TABLE g (n INT) WITH ('connector' = 'datagen', 'number-of-rows' = '100000', "
            "'rows-per-second' = '10');" +
                folder("out") + "SELECT * FROM g; INSERT INTO out SELECT 1");
  Process job = start({"run", "job.sql", "--state", "state"});
  EXPECT_EQ(job.line().substr(0, 1), "n");
  job.signal(SIGTERM);
  EXPECT_THAT(job.wait(), ends(0, "the rest of the script is not run"));
  EXPECT_FALSE(std::filesystem::exists(dir.path("out")));
}

TEST_F(Sql, AMistakeLaterInAScriptIsFoundBeforeAnythingIsWritten) {
  EXPECT_THAT(weir({"sql", folder("out") + "INSERT INTO out SELECT 1; SELECT nope FROM out"}),
              ends(2, "nope"));
  EXPECT_FALSE(std::filesystem::exists(dir.path("out")));
}

TEST_F(Sql, NoSecretIsShown) {
  for (const std::string options :
       {"'connector' = 'kafka', 'properties.sasl.password' = 'hunter2'",
        "'connector' = 'kafka', 'properties.sasl.password' 'hunter2'",
        "'connector' = 'jdbc', 'url' = 'jdbc:x://me:hunter2@localhost/db?password=hunter2'"}) {
    const Result result = weir({"sql", "CREATE TABLE k (a STRING) WITH (" + options +
                                           "); SHOW CREATE TABLE k; SELECT * FROM k"});
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.out + result.err,
                AllOf(HasSubstr("CREATE TABLE"), Not(HasSubstr("hunter2"))));
  }
}

}  // namespace
}  // namespace weir::test
