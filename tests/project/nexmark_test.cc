// The Nexmark queries at a million events, where Apache Flink and DuckDB agree on every answer.

#include <gtest/gtest.h>

#include "project/programs.h"
#include "support/temp_dir.h"

namespace weir::test {
namespace {

TEST(Nexmark, EachQueryGivesItsChecksum) {
  const std::filesystem::path folder = sourceFolder() / "bench/nexmark";
  const std::string events = "1000000";
  const TempDir dir;
  ASSERT_EQ(
      runProgram("weir-nexmark", {"generate", "--events", events, "--output", dir.path("data")})
          .status,
      0);
  int queries = 0;
  for (const std::string& line : split(contentOf(folder / "expected.tsv"), '\n')) {
    const std::vector<std::string> answer = split(line, '\t');
    if (answer.at(1) != events) continue;
    SCOPED_TRACE(answer[0]);
    const std::string script =
        dir.write("query.sql", contentOf(folder / "tables.sql") +
                                   contentOf(folder / "queries" / (answer[0] + ".sql")));
    const Outcome run = runProgram("weir", {"run", script, "data=" + dir.path("data"), "--mode",
                                            "flink", "--format", "json", "-o", dir.path("result")});
    ASSERT_EQ(run.status, 0) << run.text;
    EXPECT_EQ(runProgram("weir-nexmark", {"digest"}, dir.path("result")).text,
              "rows=" + answer.at(2) + " checksum=" + answer.at(3) + "\n");
    ++queries;
  }
  EXPECT_EQ(queries, 23);
}

}  // namespace
}  // namespace weir::test
