#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>

#include "io/identity/file_stamp.h"
#include "io/transport/decompress.h"
#include "io/transport/descriptor.h"
#include "io/transport/paths.h"
#include "io/transport/peeked_file.h"
#include "weir/io/detail/files.h"

namespace weir {
namespace {

using detail::Descriptor;
using detail::readError;

class FileSource final : public ByteSource {
 public:
  explicit FileSource(const std::string& path)
      : path_(path), name_(path == "-" ? "standard input" : path) {
    struct stat status{};
    // A regular file holds a descriptor only while it is read, since a glob may match thousands.
    if (path != "-" && stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode)) return;
    open();
    if (fstat(file_.get(), &status) != 0) throw readError(name_, errno);
    if (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode) || isatty(file_.get()) != 0) {
      wakeUp_ = Descriptor(eventfd(0, EFD_CLOEXEC));
      if (!wakeUp_) throw readError(name_, errno);
    }
  }

  std::string name() const override { return name_; }
  bool live() const override { return static_cast<bool>(wakeUp_); }

  std::size_t read(std::span<char> into) override {
    if (!interrupted_ && given_ < peeked_.size()) {
      const std::size_t count = peeked_.copy(into.data(), into.size(), given_);
      given_ += count;
      if (given_ == peeked_.size()) std::string().swap(peeked_);
      return count;
    }
    while (!interrupted_) {
      if (ended_ || into.empty()) return 0;
      if (!file_) open();
      if (live() && !awaitInput()) continue;
      const ssize_t count = ::read(file_.get(), into.data(), into.size());
      if (count > 0) return static_cast<std::size_t>(count);
      if (count == 0) {
        ended_ = true;
        file_.close();
      } else if (errno != EINTR && errno != EAGAIN) {
        throw readError(name_, errno);
      }
    }
    throw IoError("reading " + name_ + " was interrupted");
  }

  /// As `peekFile`. It comes before any `read`.
  detail::PeekedFile peek(std::size_t bytesMax, std::chrono::milliseconds patience) {
    using Steady = std::chrono::steady_clock;
    std::string start;
    std::array<char, 65'536> buffer;
    std::ptrdiff_t lines = 0;
    for (Steady::time_point end; start.size() < bytesMax && !ended_;) {
      const auto left = std::chrono::ceil<std::chrono::milliseconds>(end - Steady::now()).count();
      if (live() && lines >= 2 && (left <= 0 || !awaitInput(static_cast<int>(left)))) break;
      const std::string_view bytes(buffer.data(), read(buffer));
      start += bytes;
      if (lines < 2) end = Steady::now() + patience;
      lines += std::ranges::count(bytes, '\n');
    }
    peeked_ = start;
    return {nullptr, std::move(start), ended_};
  }

  void interrupt() override {
    interrupted_ = true;
    if (wakeUp_) eventfd_write(wakeUp_.get(), 1);
  }

  std::string version() override {
    if (path_ == "-" || ended_) return {};
    if (!file_) open();
    struct stat status{};
    if (fstat(file_.get(), &status) != 0) throw readError(name_, errno);
    return detail::versionOf(status);
  }

  bool seek(std::uint64_t offset) override {
    return path_ != "-" && file_ && lseek(file_.get(), static_cast<off_t>(offset), SEEK_SET) >= 0;
  }

 private:
  void open() {
    // Without O_NONBLOCK, opening a named pipe would wait for a writer, past any interrupt.
    file_ = Descriptor(path_ == "-"
                           ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                           : ::open(path_.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
    if (!file_) throw readError(name_, errno);
  }

  /// False if the wait ended for another reason than input or its end.
  bool awaitInput(int milliseconds = -1) const {
    std::array<pollfd, 2> watched{{{file_.get(), POLLIN, 0}, {wakeUp_.get(), POLLIN, 0}}};
    if (poll(watched.data(), watched.size(), milliseconds) < 0 && errno != EINTR) {
      throw readError(name_, errno);
    }
    return watched[0].revents != 0 && watched[1].revents == 0;
  }

  std::string path_, name_;
  Descriptor file_;
  /// Open for live input only.
  Descriptor wakeUp_;
  std::atomic<bool> interrupted_ = false;
  bool ended_ = false;
  /// What `peek` has taken, and how much of that `read` has given.
  std::string peeked_;
  std::size_t given_ = 0;
};

}  // namespace

detail::PeekedFile detail::peekFile(const std::string& path, std::size_t bytesMax,
                                    std::chrono::milliseconds patience) {
  if (path != "-") checkReadable(path);
  auto source = std::make_unique<FileSource>(path);
  PeekedFile file = source->peek(bytesMax, patience);
  file.source = decompress(std::move(source));
  return file;
}

std::unique_ptr<ByteSource> openFile(const std::string& path) {
  if (path != "-") detail::checkReadable(path);
  return detail::decompress(std::make_unique<FileSource>(path));
}

}  // namespace weir
