// `weir sql` at a terminal.

#include <poll.h>
#include <pty.h>
#include <sys/wait.h>

#include <array>
#include <csignal>

#include "cli/shell.h"

namespace weir::test {
namespace {

using testing::HasSubstr;

class SqlShell : public Shell {
 protected:
  SqlShell() {
    dir.write("sales.csv", "shop,quantity\nnorth,4\nsouth,25\n");
    const winsize size{24, 200};
    child_ = forkpty(&terminal_, nullptr, nullptr, &size);
    if (child_ != 0) return;
    std::filesystem::current_path(dir.path(""));
    const std::string program = weirWith({})[0], home = "HOME=" + dir.path("");
    const std::array<const char*, 3> settings{home.c_str(), "TERM=vt100"};
    execle(program.c_str(), "weir", "sql", nullptr, settings.data());
    _exit(127);
  }
  ~SqlShell() override {
    kill(child_, SIGKILL);
    waitpid(child_, nullptr, 0);
    close(terminal_);
  }

  /// Types the keys, and returns what is shown up to the end of `awaited`.
  std::string type(const std::string& keys, const std::string& awaited = "weir> ") const {
    EXPECT_EQ(write(terminal_, keys.data(), keys.size()), std::ssize(keys));
    std::string shown;
    pollfd ready{terminal_, POLLIN, 0};
    for (char c = 0; !shown.ends_with(awaited); shown += c) {
      if (poll(&ready, 1, 60'000) != 1 || read(terminal_, &c, 1) != 1)
        throw std::runtime_error("no " + awaited + " in " + shown);
    }
    return shown;
  }

  int terminal_ = -1;
  pid_t child_ = 0;
};

TEST_F(SqlShell, CompletesNamesAlignsATableAndRemembers) {
  type("");
  type("SELECT * FROM 'sa\t", "les.csv");
  type("' WHERE quan\t", "tity");
  EXPECT_THAT(type(" > 0;\n", "rows in"),
              testing::ContainsRegex("north[^\n]* {7}4[^\n]*\n[^\n]*south[^\n]* {6}25"));
  type("");
  EXPECT_THAT(type("SELECT\t1 +\tnope;\n"), HasSubstr("\"nope\""));
  EXPECT_THAT(dir.read(".local/state/weir/history"), HasSubstr("sales.csv"));
}

TEST_F(SqlShell, CtrlCEndsTheQueryAndNotTheShell) {
  type("");
  type("CREATE TABLE g (n INT) WITH ('connector' = 'datagen', 'rows-per-second' = '100');\n");
  // A changing result is drawn again over itself.
  type("SELECT COUNT(*) FROM g;\n", "\x1b[J");
  type("\x03");
  EXPECT_THAT(type("SELECT 6 * 7;\n", "rows in"), HasSubstr("42"));
}

}  // namespace
}  // namespace weir::test
