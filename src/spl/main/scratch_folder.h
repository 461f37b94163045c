#pragma once

#include <sys/types.h>

#include <string>

#include "io/transport/descriptor.h"

namespace weir::spl {

/// A new folder that goes with the object, or with its process however that ends. A janitor process
/// sees to it, by waiting for the end of a pipe that only this process and its forks hold open.
///
/// Make it while the process has one thread.
class ScratchFolder {
 public:
  /// Its path is `prefix` and six random characters. Throws `IoError`.
  explicit ScratchFolder(const std::string& prefix);
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::string& path() const { return path_; }

  /// Processes in this group get SIGTERM before the folder is removed.
  pid_t group() const { return janitor_; }

 private:
  std::string path_;
  weir::detail::Descriptor lifeline_;
  pid_t janitor_ = 0;
};

/// TMPDIR, or else /tmp.
std::string temporaryFolder();

/// Waits for a child to end, and returns its status as `waitpid` gives it.
int awaitChild(pid_t child);

}  // namespace weir::spl
