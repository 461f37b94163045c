#include "cli/shell.h"

namespace weir::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class NewSql : public Shell {
 protected:
  /// What the script for the data prints. The script itself is left in `script`.
  std::string resultFor(const std::string& data, Words options = {},
                        const std::string& name = "data.txt") {
    options.insert(options.begin(), {"new", "--sql", dir.write(name, data)});
    const Result made = weir(options);
    EXPECT_EQ(made.status, 0) << made;
    script = made.out;
    dir.write("job.sql", script);
    const Result run = weir({"run", "job.sql"});
    EXPECT_EQ(run.status, 0) << script << run;
    return run.out;
  }

  std::string script;
};

TEST_F(NewSql, SummarizesEachWindowAndKey) {
  EXPECT_EQ(resultFor("at,city,user_id,n\n2024-03-04T10:00:30Z,Rome,1,1\n"
                      "2024-03-04T10:00:10Z,Rome,2,2\n2024-03-04T10:00:40Z,Rome,3,NA\n"
                      "2024-03-04T10:01:40Z,Oslo,4,7\n2024-03-04T10:09:00Z,Oslo,5,9\n"),
            "window_start,city,rows,mean_n\n2024-03-04 10:00:00,Rome,3,1.5\n"
            "2024-03-04 10:01:00,Oslo,1,7\n2024-03-04 10:09:00,Oslo,1,9\n");
  EXPECT_THAT(script,
              HasSubstr("  `at` TIMESTAMP_LTZ(3),\n  `city` STRING,\n  `user_id` BIGINT,\n"));
  EXPECT_THAT(script, HasSubstr("WATERMARK FOR `at` AS `at` - INTERVAL '30' SECOND"));
  EXPECT_THAT(script, HasSubstr("DESCRIPTOR(`at`), INTERVAL '1' MINUTE)"));
}

TEST_F(NewSql, WithoutATimeItSummarizesTheWholeFile) {
  EXPECT_EQ(resultFor("x\n1\n4\n"), "rows,mean_x\n2,2.5\n");
  EXPECT_THAT(script, Not(HasSubstr("WATERMARK")));
  EXPECT_THAT(resultFor("rows,x\na,1\na,2\nb,5\nb,7\n"),
              testing::AllOf(HasSubstr("rows,rows_2,mean_x\n"), HasSubstr("\na,2,1.5\n"),
                             HasSubstr("\nb,2,6\n")));
}

TEST_F(NewSql, OddNamesStayNames) {
  for (const std::string name : {"a`b", "it's", "select", "current_date", "${x}", "x; -- y", "/* z",
                                 "Größe", "a.b", "a || b", "password"}) {
    EXPECT_EQ(resultFor("word," + name + "\na,1\nb,4\n"), "rows,mean_" + name + "\n2,2.5\n");
  }
}

TEST_F(NewSql, ALineBreakInANameEndsNoComment) {
  EXPECT_THAT(resultFor("\"a\n${b}'\",x\nk,1\nk,2\nl,3\nl,4\n"), HasSubstr("\nk,2,1.5\n"));
  EXPECT_THAT(script, HasSubstr("`a ${b}'` STRING"));
}

TEST_F(NewSql, NamesThatAreTakenOrAbsentGetOthers) {
  EXPECT_EQ(resultFor("word,x,x,\na,1,10,5\nb,2,20,7\n"),
            "rows,mean_x,mean_x_2,mean_column4\n2,1.5,15,6\n");
  EXPECT_EQ(resultFor("window_start\n2024-03-04\n2024-03-05\n"),
            "window_start,rows\n2024-03-04 00:00:00,1\n2024-03-05 00:00:00,1\n");
}

TEST_F(NewSql, AnOddPathStaysAPath) {
  for (const char* name : {"it's.csv", "${in}.csv", "a\\b ${c}'.csv", "two\nlines.csv", "[1]*.csv"})
    EXPECT_EQ(resultFor("x\n1\n4\n", {}, name), "rows,mean_x\n2,2.5\n");
}

TEST_F(NewSql, TakesTheFlagsOfTheSplJob) {
  EXPECT_EQ(resultFor("Date;Time;zip;x\n03/04/2024;10:00:00;10001;1,5\n"
                      "03/04/2024;10:00:00;10002;2,5\n",
                      {"--date-order", "dayFirst", "--time-zone", "Europe/Rome", "--decimal-mark",
                       "comma", "--type", "zip=STRING"}),
            "window_start,rows,mean_x\n2024-04-03 08:00:00,2,2\n");
  EXPECT_EQ(resultFor("1415550100,5\n1415550100,8\n", {"--time", "column1"}),
            "window_start,rows,mean_column2\n2014-11-09 16:21:40,2,6.5\n");
}

TEST_F(NewSql, KeepsFineTimesAndSkipsARowOfTotals) {
  EXPECT_EQ(
      resultFor("Report\n\nat\tx\n2024-03-04 10:00:00.000001\t1\n2024-03-04 10:00:00.000002\t2\n"
                "2024-03-04 10:00:00.000003\t6\nTotal\t9\n"),
      "window_start,rows,mean_x\n2024-03-04 10:00:00,3,3\n");
  EXPECT_THAT(script, HasSubstr("`at` TIMESTAMP_LTZ(6)"));
}

TEST_F(NewSql, LeavesOutARowWithNoTime) {
  std::string data = "at,x\n,100\n";
  for (int i = 0; i < 40; ++i) data += "1950-03-04 10:00:00,2\n";

  EXPECT_EQ(resultFor(data), "window_start,rows\n1950-03-04 10:00:00,40\n");
}

TEST_F(NewSql, ReadsNestedJsonAndLogs) {
  EXPECT_EQ(resultFor(R"({"data": [{"a": {"b": 1}, "tags": ["x"]}, {"a": {"b": 2}, "tags": []}]})"),
            "rows,mean_a_b\n2,1.5\n");
  EXPECT_THAT(script, HasSubstr("`tags` ARRAY<STRING>"));
  EXPECT_EQ(
      resultFor("took 'a' 3 ms\ntook 'b' 4 ms\n", {"--pattern", R"(took '\w' (?<ms>\d+) ms)"}),
      "rows,mean_ms\n2,3.5\n");
  EXPECT_THAT(
      resultFor("10.0.0.1 - - [04/Mar/2024:10:00:00 +0100] \"GET / HTTP/1.1\" 200 5 \"-\" \"a\"\n"
                "10.0.0.2 - - [04/Mar/2024:10:00:00 +0100] \"GET / HTTP/1.1\" 200 8 \"-\" \"a\"\n"),
      HasSubstr("\n2024-03-04 09:00:00,"));
}

}  // namespace
}  // namespace weir::test
