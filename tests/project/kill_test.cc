// A real process on the real file system, killed at random.

#include <fcntl.h>
#include <gtest/gtest.h>
#include <spawn.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <random>
#include <thread>

#include "project/programs.h"
#include "support/temp_dir.h"

namespace weir::test {
namespace {

using Stopwatch = std::chrono::steady_clock;

/// Six hours of trades in 40 symbols, up to a second out of order.
std::string trades(std::mt19937& random) {
  std::string text = "ts,symbol,price,volume\n";
  for (std::int64_t i = 0; i < 540'000; ++i) {
    text += std::to_string(1'700'000'000'000 + 40 * i + random() % 1000) + ",S" +
            std::to_string(random() % 40) + "," + std::to_string(random() % 900) + ".25," +
            std::to_string(random() % 500) + "\n";
  }
  return text;
}

class Kill : public testing::Test {
 protected:
  pid_t start(std::uint64_t threads) const {
    std::vector<std::string> words = command;
    words.front() = folderNamedBy("WEIR_BIN") / words.front();
    words.insert(words.end(), {"--state", dir.path("state"), "--threads", std::to_string(threads)});
    std::vector<char*> arguments;
    arguments.reserve(words.size() + 1);
    for (std::string& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, dir.path("log").c_str(),
                                     O_WRONLY | O_CREAT | O_TRUNC, 0600);
    pid_t process = 0;
    const int error =
        posix_spawn(&process, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) throw std::system_error(error, std::generic_category(), words[0]);
    return process;
  }

  /// Reads the output over and over until the process ends, or its time is up. True if it finished.
  bool watch(pid_t process, Stopwatch::duration limit) {
    const auto started = Stopwatch::now();
    int status = 0;
    for (bool ended = false; !ended; std::this_thread::yield()) {
      const bool timeUp = Stopwatch::now() - started >= limit;
      if (timeUp) kill(process, SIGKILL);
      ended = waitpid(process, &status, timeUp ? 0 : WNOHANG) == process;
      const std::string content = contentOf(dir.path("out.csv"));
      EXPECT_GE(content.size(), seen);
      if (!expected.starts_with(content))
        ADD_FAILURE() << "the output has a row that it should not";
      seen = content.size();
    }
    EXPECT_TRUE(WIFSIGNALED(status) ? WTERMSIG(status) == SIGKILL : status == 0) << dir.read("log");
    return status == 0;
  }

  void startOver() {
    std::filesystem::remove_all(dir.path("state"));
    std::filesystem::remove(dir.path("out.csv"));
    seen = 0;
  }

  /// Kills `command` so many times. All along, its output must be the start of an undisturbed
  /// run's.
  void killOften(int count) {
    const auto before = Stopwatch::now();
    ASSERT_EQ(runProgram(command.front(), {command.begin() + 1, command.end()}).status, 0);
    const auto undisturbed = Stopwatch::now() - before;
    expected = dir.read("out.csv");
    startOver();

    // Slower runs get longer, so that some get as far as a cut on any machine.
    for (int kills = 0, stalls = 0; kills < count && !HasFailure();) {
      const std::size_t seenBefore = seen;
      const auto limit = undisturbed * (random() % 100) * (4 + stalls) / 800;
      if (watch(start(1 + random() % 3), limit)) {
        EXPECT_EQ(seen, expected.size());
        startOver();
        continue;
      }
      ++kills;
      stalls = seen > seenBefore ? 0 : stalls + 1;
      inMidOutput += seen > 0 && seen < expected.size();
    }
    EXPECT_TRUE(watch(start(1), Stopwatch::duration::max()));
    EXPECT_EQ(seen, expected.size());
  }

  std::mt19937 random{1};
  TempDir dir;
  std::vector<std::string> command;
  std::string expected;
  std::size_t seen = 0;
  int inMidOutput = 0;
};

TEST_F(Kill, AHundredKillsChangeNoByteOfTheOutput) {
  command = {
      "weir-bench",        "csv",      "--input", dir.write("in.csv", trades(random)), "--output",
      dir.path("out.csv"), "--period", "0.002"};
  killOften(100);
  EXPECT_GE(split(expected, '\n').size(), 360U * 40);
  EXPECT_GT(inMidOutput, 0);
}

// examples_test.cc compares the undisturbed runs with their expected files.
TEST_F(Kill, NorDoTheyChangeTheJoinsAndRanksOfTheExamples) {
  if (!exists(dataFolder())) GTEST_SKIP() << "there is no " << dataFolder();
  for (const auto& [job, file] :
       {std::pair<std::string, std::string>{"trades-quotes", "TradesAndQuotes.csv.gz"},
        {"trades-top", "TradesAndQuotes.csv.gz"},
        {"flights-turns", "flights-2013-03.csv.gz"}}) {
    SCOPED_TRACE(job);
    const std::string in = dataFolder() / file, out = dir.path("out.csv");
    command = {"example-" + job, in, out, "--period-ms", "1"};
    killOften(15);
    command = {"weir",     "run",        sourceFolder() / "examples/spl" / (job + ".spl"),
               "in=" + in, "out=" + out, "--period",
               "0.001"};
    // The first run compiles it.
    killOften(0);
    killOften(15);
  }
  EXPECT_GT(inMidOutput, 0);
}

}  // namespace
}  // namespace weir::test
