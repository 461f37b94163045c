#include "io/transport/polled_file.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>

#include <cerrno>

#include "io/transport/decompress.h"

namespace weir::detail {
namespace {

constexpr std::size_t polledBytes = std::size_t{64} << 10;

}  // namespace

PolledFile::PolledFile(const std::string& path, const Options& options)
    : name_(path == "-" ? "standard input" : path), options_(options), raw_(polledBytes) {
  if (!options.encoding.empty()) transcoder_.emplace(options.encoding, "UTF-8");
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  file_ =
      Descriptor(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                             : open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  struct stat status{};
  if (!file_ || fstat(file_.get(), &status) != 0) {
    openError_ = errno;
  } else if (S_ISDIR(status.st_mode)) {
    openError_ = EISDIR;
  }
  regular_ = path != "-" && S_ISREG(status.st_mode);
}

PolledFile::PolledFile(Follower& follower, const Options& options)
    : name_(follower.name()),
      options_(options),
      follower_(&follower),
      regular_(true),
      raw_(polledBytes) {
  if (!options.encoding.empty()) transcoder_.emplace(options.encoding, "UTF-8");
}

std::optional<std::string_view> PolledFile::read() {
  while (failure_.empty()) {
    std::string_view bytes = decompressor_ ? decompress() : std::exchange(pending_, {});
    if (transcoder_ && !bytes.empty()) {
      text_.clear();
      if (!transcoder_->convert(bytes, text_)) failure_ = "the text is not " + options_.encoding;
      bytes = text_;
    }
    if (!bytes.empty()) return bytes;
    if (!failure_.empty() || !pending_.empty() || fill()) continue;
    if (!ended_) return std::string_view();
    checkEnd();
    return std::nullopt;
  }
  throw DataError(name_ + ": " + failure_);
}

std::size_t PolledFile::readRaw(std::span<char> into) {
  if (follower_ != nullptr) {
    const std::optional<std::size_t> count = follower_->read(into);
    ended_ = !count;
    return count.value_or(0);
  }
  pollfd watched{file_.get(), POLLIN, 0};
  if (!regular_ && poll(&watched, 1, 0) <= 0) return 0;
  const ssize_t count = ::read(file_.get(), into.data(), into.size());
  if (count < 0 && errno != EINTR && errno != EAGAIN) throw readError(name_, errno);
  ended_ = count == 0 && !options_.hot;
  return static_cast<std::size_t>(std::max<ssize_t>(count, 0));
}

bool PolledFile::fill() {
  const std::size_t count = ended_ ? 0 : readRaw(std::span(raw_).subspan(heldBytes_));
  const std::string_view bytes(raw_.data(), std::exchange(heldBytes_, 0) + count);
  if (bytes.empty()) return false;
  if (!sniffed_) {
    // A pipe, or a file that is being written, may give only part of a signature.
    if (!options_.compression && !ended_ && mayShowCompression(bytes)) {
      heldBytes_ = bytes.size();
      return count > 0;
    }
    sniffed_ = true;
    options_.compression = options_.compression.value_or(compressionShownBy(bytes));
    decompressor_ = decompressorFor(*options_.compression);
  }
  pending_ = bytes;
  return true;
}

std::string_view PolledFile::decompress() {
  decompressed_.resize(polledBytes);
  const auto [produced, damage] = decompressor_->decode(pending_, decompressed_);
  if (!damage.empty()) {
    failure_ = "cannot decode the " + nameOf(*options_.compression) + " data: " + damage;
  }
  return {decompressed_.data(), produced};
}

void PolledFile::checkEnd() const {
  if (decompressor_ && !decompressor_->complete()) {
    throw DataError(name_ + ": the " + nameOf(*options_.compression) + " data is truncated");
  }
  if (transcoder_ && transcoder_->withinCharacter()) {
    throw DataError(name_ + ": the " + options_.encoding + " text ends within a character");
  }
}

}  // namespace weir::detail
