#include "io/transport/written_file.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <optional>

#include "io/transport/compress.h"
#include "io/transport/descriptor.h"
#include "io/transport/paths.h"
#include "weir/io/detail/files.h"

namespace weir {
namespace {

using detail::Descriptor;
using detail::writeError;

/// Keeps this thread's writes from raising SIGPIPE. Ignoring the signal would be simpler, but its
/// disposition belongs to the host program.
class PipeSignalGuard {
 public:
  PipeSignalGuard() {
    sigemptyset(&pipeSignal_);
    sigaddset(&pipeSignal_, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &pipeSignal_, &previousMask_);
    wasPending_ = isPending();
  }
  PipeSignalGuard(const PipeSignalGuard&) = delete;
  PipeSignalGuard& operator=(const PipeSignalGuard&) = delete;

  ~PipeSignalGuard() {
    const timespec noWait{};
    if (!wasPending_ && isPending()) sigtimedwait(&pipeSignal_, nullptr, &noWait);
    pthread_sigmask(SIG_SETMASK, &previousMask_, nullptr);
  }

 private:
  static bool isPending() {
    sigset_t pending;
    return sigpending(&pending) == 0 && sigismember(&pending, SIGPIPE) == 1;
  }

  sigset_t pipeSignal_{}, previousMask_{};
  bool wasPending_ = false;
};

Descriptor openForWriting(const std::string& path, detail::Opening opening) {
  // Opened anew, a redirected stream would have a second offset, and overwrite what is printed.
  if (path == "-" || path == "/dev/stdout" || path == "/dev/stderr") {
    const int stream = path == "/dev/stderr" ? STDERR_FILENO : STDOUT_FILENO;
    return Descriptor(fcntl(stream, F_DUPFD_CLOEXEC, 0));
  }
  const int flags = O_WRONLY | O_CREAT | O_APPEND | O_NOCTTY | O_CLOEXEC;
  return Descriptor(
      open(path.c_str(), opening == detail::Opening::Empty ? flags | O_TRUNC : flags, 0666));
}

/// The first bytes of a regular file, as far as it has any.
std::string headOf(const std::string& path) {
  std::string head(4, '\0');
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  head.resize(std::max<ssize_t>(read(file.get(), head.data(), head.size()), 0));
  return head;
}

class WrittenFile final : public ByteSink {
 public:
  WrittenFile(const std::string& path, detail::Opening opening, const std::string& name)
      : name_(path == "-" ? "standard output" : name), file_(openForWriting(path, opening)) {
    struct stat status{};
    if (!file_ || fstat(file_.get(), &status) != 0) throw writeError(name_, errno);
    isPipe_ = S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode);
  }

  void write(std::string_view bytes) override {
    std::optional<PipeSignalGuard> guard;
    if (isPipe_) guard.emplace();
    while (!bytes.empty()) {
      const ssize_t count = ::write(file_.get(), bytes.data(), bytes.size());
      if (count >= 0) {
        bytes.remove_prefix(static_cast<std::size_t>(count));
      } else if (errno == EAGAIN) {
        // Whoever shares standard output with us may have made it non-blocking.
        pollfd watched{file_.get(), POLLOUT, 0};
        poll(&watched, 1, -1);
      } else if (errno != EINTR) {
        failure_ = errno;
        throw writeError(name_, failure_);
      }
    }
  }

  void close() override {
    if (!file_.close() && failure_ == 0) failure_ = errno;
    if (failure_ != 0) throw writeError(name_, failure_);
  }

 private:
  std::string name_;
  Descriptor file_;
  bool isPipe_ = false;
  /// Why some output was lost, or 0.
  int failure_ = 0;
};

}  // namespace

std::unique_ptr<ByteSink> detail::openOutput(const std::string& path, Opening opening,
                                             Compression compression, const std::string& name) {
  checkWritable(path);
  if (opening == Opening::Keep && compression != Compression::None && !isStream(path)) {
    compression = compressionAfter(headOf(path), compression);
  }
  return compress(compression,
                  std::make_unique<WrittenFile>(path, opening, name.empty() ? path : name));
}

std::unique_ptr<ByteSink> createFile(const std::string& path) {
  return detail::openOutput(path, detail::Opening::Empty, detail::compressionOf(path));
}

}  // namespace weir
