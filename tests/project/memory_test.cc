#include <gtest/gtest.h>
#include <spawn.h>
#include <sys/resource.h>
#include <unistd.h>

#include "project/programs.h"
#include "support/temp_dir.h"

namespace weir::test {
namespace {

/// The peak resident KiB of the csv workload on a file of `rows` trades, ten a second.
long peakMemory(const TempDir& dir, int rows, const char* threads) {
  {
    std::ofstream file(dir.path("in.csv"));
    file << "ts,symbol,price,volume\n";
    for (int i = 0; i < rows; ++i) file << 1'700'000'000 + i / 10 << ",S" << i % 50 << ",10.25,7\n";
  }
  const std::string program = folderNamedBy("WEIR_BIN") / "weir-bench", input = dir.path("in.csv");
  const char* words[] = {program.c_str(), "csv",       "--input", input.c_str(), "--output",
                         "/dev/null",     "--threads", threads,   nullptr};
  pid_t child = 0;
  int status = -1;
  rusage usage{};
  if (posix_spawn(&child, words[0], nullptr, nullptr, const_cast<char**>(words), environ) == 0) {
    wait4(child, &status, 0, &usage);
  }
  EXPECT_EQ(status, 0);
  return usage.ru_maxrss;
}

TEST(Memory, DoesNotGrowWithTheFile) {
  const TempDir dir;
  for (const char* threads : {"1", "2"}) {
    const long small = peakMemory(dir, 300'000, threads);
    // The larger file has 60 MiB more.
    EXPECT_LT(peakMemory(dir, 3'000'000, threads), small + 8L * 1024) << threads;
  }
}

}  // namespace
}  // namespace weir::test
