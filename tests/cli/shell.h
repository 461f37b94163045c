#pragma once

// Runs `weir` as a user would, in a folder of the test's own.

#include <gmock/gmock.h>
#include <sys/types.h>

#include <map>
#include <string>
#include <vector>

#include "support/temp_dir.h"

namespace weir::test {

using Words = std::vector<std::string>;

struct Result {
  /// The exit status, or the negated signal.
  int status = 0;
  std::string out, err;
};

std::ostream& operator<<(std::ostream& stream, const Result& result);

/// It is killed if it is still running when the object goes.
class Process {
 public:
  Process(Words command, const std::string& folder,
          const std::map<std::string, std::string>& environment, int errorOutput = -1);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// Waits for a line of standard output. Empty at the end.
  std::string line();
  void closeOutput();
  void signal(int number) const;
  /// Sends it to the process and all of its group, as a terminal does.
  void signalGroup(int number) const;
  bool hasEnded() const;
  Result wait();

 private:
  pid_t id_ = 0;
  int out_ = -1, err_ = -1;
};

/// The settings by which a tool finds what has been fetched for it.
std::map<std::string, std::string> usersCache();

/// Waits for all processes that the test's children have left behind. False if one stays.
bool allDescendantsEnd();

class Shell : public testing::Test {
 protected:
  Shell();

  /// The command line of `weir` with these arguments.
  static Words weirWith(Words arguments);
  Process start(const Words& arguments) const;
  Result weir(const Words& arguments) const { return start(arguments).wait(); }

  /// The path of a file of tests/cli.
  static std::string fixture(const std::string& name);
  /// The names in a folder of `dir`, in order.
  Words namesIn(const std::string& folder) const;

  TempDir dir;
  /// Beside `PATH`, it is all that the command gets. `TMPDIR` is "tmp" in `dir`.
  std::map<std::string, std::string> environment;
};

/// The status, and a text that standard error has.
MATCHER_P2(ends, status, text, "") {
  return arg.status == status && arg.err.find(text) != std::string::npos;
}

MATCHER_P(prints, text, "") { return arg.status == 0 && arg.out == text; }

}  // namespace weir::test
