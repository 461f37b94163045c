#include "cli/shell.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <thread>

#include "project/programs.h"

namespace weir::test {
namespace {

std::vector<char*> pointersTo(Words& words) {
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::string rest(int file) {
  std::string text;
  std::array<char, 4096> buffer{};
  for (ssize_t count = 0; (count = read(file, buffer.data(), buffer.size())) > 0;) {
    text.append(buffer.data(), count);
  }
  return text;
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, const Result& result) {
  return stream << "status " << result.status << "\n--- output\n"
                << result.out << "--- error\n"
                << result.err;
}

Process::Process(Words command, const std::string& folder,
                 const std::map<std::string, std::string>& environment, int errorOutput)
    : err_(memfd_create("stderr", MFD_CLOEXEC)) {
  Words settings{"PATH=" + folderNamedBy("PATH").string()};
  for (const auto& [name, value] : environment) settings.emplace_back(name + "=") += value;
  std::array<int, 2> pipe{};
  id_ = pipe2(pipe.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (id_ < 0) throw std::system_error(errno, std::generic_category(), command.front());
  if (id_ == 0) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    std::signal(SIGPIPE, SIG_DFL);
    std::signal(SIGHUP, SIG_DFL);
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    dup2(pipe[1], STDOUT_FILENO);
    dup2(errorOutput >= 0 ? errorOutput : err_, STDERR_FILENO);
    if (chdir(folder.c_str()) == 0) {
      execve(command[0].c_str(), pointersTo(command).data(), pointersTo(settings).data());
    }
    _exit(127);
  }
  close(pipe[1]);
  out_ = pipe[0];
}

Process::~Process() {
  if (id_ != 0) {
    signal(SIGKILL);
    waitpid(id_, nullptr, 0);
  }
  closeOutput();
  close(err_);
}

std::string Process::line() {
  std::string text;
  for (char c = 0; c != '\n' && read(out_, &c, 1) == 1;) text += c;
  return text;
}

void Process::closeOutput() {
  if (out_ >= 0) close(std::exchange(out_, -1));
}

void Process::signal(int number) const { kill(id_, number); }

void Process::signalGroup(int number) const { kill(-id_, number); }

bool Process::hasEnded() const {
  siginfo_t found{};
  return waitid(P_PID, id_, &found, WEXITED | WNOHANG | WNOWAIT) == 0 && found.si_pid != 0;
}

Result Process::wait() {
  Result result{.out = rest(out_)};
  int status = 0;
  waitpid(std::exchange(id_, 0), &status, 0);
  result.status = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
  lseek(err_, 0, SEEK_SET);
  result.err = rest(err_);
  return result;
}

std::map<std::string, std::string> usersCache() {
  std::map<std::string, std::string> environment;
  for (const char* name : {"HOME", "XDG_CACHE_HOME"}) {
    if (const char* value = std::getenv(name)) environment[name] = value;
  }
  return environment;
}

bool allDescendantsEnd() {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(20);
  while (waitpid(-1, nullptr, WNOHANG) >= 0) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::yield();
  }
  return true;
}

Shell::Shell()
    : environment{{"WEIR_CACHE", folderNamedBy("WEIR_CACHE")}, {"TMPDIR", dir.path("tmp")}} {
  std::filesystem::create_directory(dir.path("tmp"));
  // Orphans then become this process's children.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
}

Words Shell::weirWith(Words arguments) {
  arguments.insert(arguments.begin(), folderNamedBy("WEIR_BIN") / "weir");
  return arguments;
}

Process Shell::start(const Words& arguments) const {
  return {weirWith(arguments), dir.path(""), environment};
}

std::string Shell::fixture(const std::string& name) { return sourceFolder() / "tests/cli" / name; }

Words Shell::namesIn(const std::string& folder) const {
  Words names;
  for (const auto& entry : std::filesystem::directory_iterator(dir.path(folder))) {
    names.push_back(entry.path().filename());
  }
  std::sort(names.begin(), names.end());
  return names;
}

}  // namespace weir::test
