// The examples, on public event files whose answers were computed with DuckDB. The files are not
// part of the repository; CONTRIBUTING.md says where they are looked for.

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "project/programs.h"
#include "support/temp_dir.h"

namespace weir::test {
namespace {

using testing::HasSubstr;
using Row = std::vector<std::string>;

/// The header, then the rows in order of the columns that tell them apart.
std::vector<Row> rowsOf(const std::string& text, std::size_t keyColumns) {
  std::vector<Row> rows;
  for (const std::string& line : split(text, '\n')) rows.push_back(split(line + ",", ','));
  const auto key = [&](const Row& row) {
    return Row(row.begin(), row.begin() + static_cast<std::ptrdiff_t>(keyColumns));
  };
  if (!rows.empty()) {
    std::sort(rows.begin() + 1, rows.end(), [&](auto& a, auto& b) { return key(a) < key(b); });
  }
  return rows;
}

bool sameCell(const std::string& actual, const std::string& expected) {
  char *actualEnd = nullptr, *expectedEnd = nullptr;
  const double a = std::strtod(actual.c_str(), &actualEnd);
  const double e = std::strtod(expected.c_str(), &expectedEnd);
  const bool numbers = !actual.empty() && !expected.empty() && *actualEnd == 0 && *expectedEnd == 0;
  return actual == expected || (numbers && std::abs(a - e) <= 1e-9 * std::max(1.0, std::abs(e)));
}

struct Example {
  std::string job, input, summary;
  std::size_t keyColumns = 3;
};

void PrintTo(const Example& example, std::ostream* out) { *out << example.job; }

class Examples : public testing::TestWithParam<Example> {};

void expectTheExpectedFile(const Example& example, const std::string& output) {
  const auto actual = rowsOf(output, example.keyColumns);
  const auto expected =
      rowsOf(contentOf(dataFolder() / "expected" / (example.job + ".csv")), example.keyColumns);
  ASSERT_EQ(actual.size(), expected.size());
  for (std::size_t i = 0; i < actual.size(); ++i) {
    ASSERT_TRUE(std::equal(actual[i].begin(), actual[i].end(), expected[i].begin(),
                           expected[i].end(), sameCell))
        << testing::PrintToString(actual[i]) << " is not " << testing::PrintToString(expected[i]);
  }
}

TEST_P(Examples, ReproduceTheExpectedFileByteForByteAlikeInEveryWay) {
  if (!exists(dataFolder())) GTEST_SKIP() << "there is no " << dataFolder();
  const Example& example = GetParam();
  const TempDir dir;
  std::vector<std::string> outputs;
  for (const char* threads : {"1", "2"}) {
    for (const char* batchSize : {"1", "7", "0"}) {
      const Outcome outcome =
          runProgram("example-" + example.job, {dataFolder() / example.input, dir.path("out.csv"),
                                                "--threads", threads, "--batch-size", batchSize});
      ASSERT_EQ(outcome.status, 0) << outcome.text;
      EXPECT_THAT(outcome.text, HasSubstr(example.summary));
      outputs.push_back(dir.read("out.csv"));
      EXPECT_TRUE(outputs.back() == outputs.front()) << threads << " threads, batch " << batchSize;
    }
  }
  expectTheExpectedFile(example, outputs.front());
}

TEST_P(Examples, InSplReproduceTheExpectedFileToo) {
  if (!exists(dataFolder())) GTEST_SKIP() << "there is no " << dataFolder();
  const Example& example = GetParam();
  const TempDir dir;
  for (const std::string threads : {"1", "2"}) {
    const Outcome outcome =
        runProgram("weir", {"run", sourceFolder() / "examples/spl" / (example.job + ".spl"),
                            "in=" + (dataFolder() / example.input).string(),
                            "out=" + dir.path(threads), "--threads", threads});
    ASSERT_EQ(outcome.status, 0) << outcome.text;
    EXPECT_THAT(outcome.text, HasSubstr(example.summary));
  }
  EXPECT_TRUE(dir.read("1") == dir.read("2"));
  expectTheExpectedFile(example, dir.read("1"));
}

TEST_P(Examples, InSqlReproduceTheExpectedFileToo) {
  if (!exists(dataFolder())) GTEST_SKIP() << "there is no " << dataFolder();
  const Example& example = GetParam();
  const TempDir dir;
  for (const auto& [threads, batchSize] : {std::pair{"1", "1024"}, std::pair{"2", "7"}}) {
    const Outcome outcome =
        runProgram("weir", {"run", sourceFolder() / "examples/sql" / (example.job + ".sql"),
                            "in=" + (dataFolder() / example.input).string(), "-o",
                            dir.path("out.csv"), "--threads", threads, "--batch-size", batchSize});
    ASSERT_EQ(outcome.status, 0) << outcome.text;
    expectTheExpectedFile(example, dir.read("out.csv"));
  }
}

INSTANTIATE_TEST_SUITE_P(
    RealData, Examples,
    testing::Values(
        Example{"trades-ohlc", "TradesAndQuotes.csv.gz", "2371 out, 0 late"},
        Example{"flights-sliding", "flights-2013-03.csv.gz", "1849 out, 282 late"},
        Example{"flights-daily", "flights-2013-03.csv.gz", "93 out, 0 late"},
        Example{"trades-quotes", "TradesAndQuotes.csv.gz", "6571 out, 0 late", 1},
        Example{"trades-top", "TradesAndQuotes.csv.gz", "15 out, 0 late", 2},
        Example{"flights-turns", "flights-2013-03.csv.gz", "1940 out, 0 late"},
        Example{"trades-vwap4", "TradesAndQuotes.csv.gz", "3445 out", 1},
        Example{"coffee-sessions", "elasticoffee-data.bulk", "532 out, 149 late, 1369 skipped"},
        Example{"coffee-silences", "elasticoffee-data.bulk", "58 out, 0 late, 1369 skipped", 2},
        Example{"coffee-batches", "elasticoffee-data.bulk", "168 out, 29 late, 1369 skipped", 4}));

TEST(Example, AHostRunsTheQueryThatItIsGiven) {
  EXPECT_EQ(runProgram("example-sql-host", {}).text, "north 1800\nsouth 300\n");
  EXPECT_EQ(
      runProgram("example-sql-host", {"SELECT 'all' AS shop, MAX(cents) AS gross FROM sales"}).text,
      "all 1000\n");
}

TEST(Example, APrimitiveOperatorInARegionIsExactThroughAFailure) {
  const Outcome run = runProgram("example-consistent-operator", {});
  EXPECT_THAT(
      run.text,
      testing::StartsWith(
          "north,0,50000\nsouth,0,50000\nnorth,1,50000\nsouth,1,50000\n400000 rows in, 4 out"));
  EXPECT_THAT(run.text, HasSubstr("reset, because: a passing fault"));
}

TEST(Example, ReadsAndWritesTheStandardStreamsAndHasAnExitStatusForEachFault) {
  const TempDir dir;
  const std::string flights =
      "origin,time_hour,minute,sched_dep_time,dep_time,dep_delay\n"
      "JFK,2013-03-10T12:00:00Z,5,805,810,5\n";
  const Outcome good = runProgram("example-flights-daily", {"-", "-"}, dir.write("good", flights));
  EXPECT_EQ(good.status, 0);
  EXPECT_THAT(good.text, HasSubstr("\n2013-03-10T05:00:00Z,2013-03-11T04:00:00Z,JFK,1,0,5\n"));

  const Outcome bad = runProgram("example-flights-daily", {"-", "-"},
                                 dir.write("bad", flights + "JFK,noon,5,805,810,5\n"));
  EXPECT_EQ(bad.status, 1);
  EXPECT_THAT(bad.text, HasSubstr("standard input:3:"));
  EXPECT_EQ(runProgram("example-flights-daily", {"-"}).status, 2);
}

}  // namespace
}  // namespace weir::test
