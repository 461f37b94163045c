// The workloads at a small size. A special-purpose loop and Apache Flink agree on these answers.

#include <gtest/gtest.h>

#include "project/programs.h"
#include "support/temp_dir.h"

namespace weir::test {
namespace {

TEST(Bench, GeneratedWorkloadsGiveTheirChecksums) {
  for (const auto& [workload, answer] :
       {std::pair{"ysb", "rows=200 checksum=1d012a41e6863978\n"},
        std::pair{"keys", "rows=1247389 checksum=51b114aace61d2fd\n"},
        std::pair{"timers", "rows=1247389 checksum=51b114aace61d2fd\n"},
        std::pair{"sorted", "rows=1247389 checksum=51b114aace61d2fd\n"},
        std::pair{"hop", "rows=185004 checksum=41ea3abde19644d8\n"},
        std::pair{"session", "rows=228659 checksum=5259e5f9714c58c4\n"},
        std::pair{"slide", "rows=1900100 checksum=b8fb54214af97d1d\n"}}) {
    for (const char* threads : {"1", "2"}) {
      EXPECT_EQ(
          runProgram("weir-bench", {workload, "--events", "2000000", "--threads", threads}).text,
          answer);
    }
  }
}

TEST(Bench, SlideTakesTheLengthOfItsWindow) {
  // The first 9 events of each of the 100 keys give no row.
  const auto run = runProgram("weir-bench", {"slide", "--events", "100000", "--window", "10"});
  EXPECT_TRUE(run.text.starts_with("rows=99100 ")) << run.text;
}

TEST(Bench, EachCliffGivesWhatAMapGives) {
  for (const char* name :
       {"plain", "watermarks", "hot-key", "short-text", "long-text", "trigger", "own-trigger"}) {
    const auto expected = runProgram("weir-cliffs", {name, "--events", "1500000", "--by", "map"});
    EXPECT_TRUE(expected.text.starts_with("rows=")) << expected.text;
    for (const char* threads : {"1", "2"}) {
      EXPECT_EQ(runProgram("weir-cliffs", {name, "--events", "1500000", "--threads", threads}).text,
                expected.text);
    }
  }
}

TEST(Bench, TheCsvWorkloadGivesItsChecksum) {
  if (!exists(folderNamedBy("WEIR_BIN") / "loop")) {
    GTEST_SKIP() << "the program that makes the input needs AVX2";
  }
  const TempDir dir;
  ASSERT_EQ(runProgram("loop", {"mkcsv", "2000000", dir.path("in.csv")}).status, 0);
  for (const char* threads : {"1", "2"}) {
    ASSERT_EQ(runProgram("weir-bench", {"csv", "--input", dir.path("in.csv"), "--output",
                                        dir.path("out.csv"), "--threads", threads})
                  .status,
              0);
    EXPECT_EQ(runProgram("loop", {"sumcsv"}, dir.path("out.csv")).text,
              "rows=17500 checksum=089c81c53943c3f4\n");
  }
}

}  // namespace
}  // namespace weir::test
