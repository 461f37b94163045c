#include "spl/main/scratch_folder.h"

#include <fcntl.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>

namespace weir::spl {
namespace {

using weir::detail::Descriptor;
using weir::detail::writeError;

[[noreturn]] void serveAsJanitor(int lifeline, const std::string& folder) {
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, nullptr);
  // In a group of its own, it survives a kill of the whole job.
  setpgid(0, 0);
  dup2(lifeline, STDIN_FILENO);
  closefrom(STDIN_FILENO + 1);

  char byte = 0;
  while (read(STDIN_FILENO, &byte, 1) < 0 && errno == EINTR) {
  }
  kill(-getpid(), SIGTERM);
  // A process that has yet to die may add a file meanwhile.
  std::error_code error;
  for (int attempt = 0; attempt < 100; ++attempt) {
    std::filesystem::remove_all(folder, error);
    if (!error) break;
    usleep(1000);
  }
  _exit(0);
}

}  // namespace

ScratchFolder::ScratchFolder(const std::string& prefix) : path_(prefix + "XXXXXX") {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw writeError(path_, errno);
  const Descriptor watched(ends[0]);
  lifeline_ = Descriptor(ends[1]);
  if (mkdtemp(path_.data()) == nullptr) throw writeError(path_, errno);
  janitor_ = fork();
  if (janitor_ == 0) serveAsJanitor(watched.get(), path_);
  if (janitor_ < 0) {
    const int cause = errno;
    rmdir(path_.c_str());
    throw writeError(path_, cause);
  }
  // Here too, so that the group exists before anyone joins it.
  setpgid(janitor_, janitor_);
}

ScratchFolder::~ScratchFolder() {
  lifeline_.close();
  awaitChild(janitor_);
}

std::string temporaryFolder() {
  std::error_code error;
  const std::filesystem::path folder = std::filesystem::temp_directory_path(error);
  return error ? "/tmp" : std::filesystem::absolute(folder).string();
}

int awaitChild(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

}  // namespace weir::spl
