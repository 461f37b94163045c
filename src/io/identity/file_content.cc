#include "io/identity/file_content.h"

#include <fcntl.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <utility>
#include <vector>

#include "io/transport/compress.h"
#include "io/transport/decompress.h"

namespace weir::detail {
namespace {

std::string_view lastOf(std::string_view bytes, std::size_t size) {
  return bytes.substr(bytes.size() - std::min(size, bytes.size()));
}

/// Text in UTF-16 or UTF-32 may start with a few zeros too, but has more of them.
bool startsWithHole(std::string_view first) {
  const std::size_t zeros = first.find_first_not_of('\0');
  return zeros >= 4 || (zeros >= 2 && first.find('\0', zeros) == std::string_view::npos);
}

}  // namespace

std::uint64_t edgeHash(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

FilePrint FilePrint::of(const FileStamp& stamp, std::uint64_t size, std::string_view head,
                        std::string_view tail) {
  return {stamp,          size,           head.size(),
          edgeHash(head), edgeHash(tail), std::string(head.substr(0, headBytesMax))};
}

class FileContent::StoredBytes final : public ByteSource {
 public:
  explicit StoredBytes(FileContent& file) : file_(file) {}

  std::string name() const override { return file_.path_; }
  bool live() const override { return false; }
  std::size_t read(std::span<char> into) override { return file_.readStored(into); }
  void interrupt() override {}

 private:
  FileContent& file_;
};

FileContent::FileContent(std::string path, FileKind kind)
    : path_(std::move(path)), kind_(kind), openError_(open()) {
  if (openError_ == 0) forget();
}

int FileContent::open() {
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  Descriptor file(::open(path_.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0) return errno;
  if (!S_ISREG(status.st_mode)) return S_ISDIR(status.st_mode) ? EISDIR : ESPIPE;
  if (stamp_.inode != 0 && status.st_ino != stamp_.inode) return ENOENT;
  if (stamp_.inode == 0) stamp_ = stampOf(status);
  file_ = std::move(file);
  return 0;
}

int FileContent::descriptor() {
  const int error = file_ ? 0 : open();
  if (error == ENOENT) throw ContentLost{};
  if (error != 0) throw readError(path_, error);
  return file_.get();
}

struct stat FileContent::status() {
  struct stat status{};
  if (fstat(descriptor(), &status) != 0) throw readError(path_, errno);
  return status;
}

std::string FileContent::version() { return versionOf(status()); }

void FileContent::forget() {
  holeBytes_ = seen_ = 0;
  head_.clear();
  tail_.clear();
  rewind();
}

void FileContent::rewind() {
  stored_ = offset_ = 0;
  decompressed_.reset();
  const bool mayBeCompressed =
      kind_ == FileKind::Lines ||
      (kind_ == FileKind::Binary && compressionOf(path_) != Compression::None);
  if (seen_ > 0 || !mayBeCompressed) return;
  std::array<char, 16> first{};
  compressed_ = compressionShownBy({first.data(), readAt(0, first)}) != Compression::None;
}

std::size_t FileContent::readAt(std::uint64_t offset, std::span<char> into) {
  while (true) {
    const ssize_t count = pread(descriptor(), into.data(), into.size(), static_cast<off_t>(offset));
    if (count >= 0) return static_cast<std::size_t>(count);
    if (errno != EINTR) throw readError(path_, errno);
  }
}

std::size_t FileContent::readStored(std::span<char> into) {
  const std::size_t count = readAt(stored_, into);
  stored_ += count;
  return count;
}

std::size_t FileContent::readWithHole(std::span<char> into) {
  if (!compressed_) return readStored(into);
  if (!decompressed_) decompressed_ = decompress(std::make_unique<StoredBytes>(*this));
  return decompressed_->read(into);
}

std::size_t FileContent::readFirst(std::span<char> into) {
  rewind();
  std::size_t count = readWithHole(into);
  if (kind_ != FileKind::Lines || !startsWithHole({into.data(), count})) return count;
  for (; count > 0; count = readWithHole(into)) {
    const std::size_t zeros = std::string_view(into.data(), count).find_first_not_of('\0');
    if (zeros != std::string_view::npos) {
      std::memmove(into.data(), into.data() + zeros, count - zeros);
      if (seen_ == 0) holeBytes_ = stored_ - (count - zeros);
      return count - zeros;
    }
    // A hole is as long as all that the log has ever held.
    const off_t data =
        compressed_ ? -1 : lseek(descriptor(), static_cast<off_t>(stored_), SEEK_DATA);
    if (data >= 0) stored_ = static_cast<std::uint64_t>(data);
  }
  return 0;
}

std::size_t FileContent::read(std::span<char> into) {
  if (into.empty()) return 0;
  const std::size_t count = offset_ == 0 ? readFirst(into) : readWithHole(into);
  // Only afterwards does this show that the bytes belong to the same content.
  check();
  note({into.data(), count});
  return count;
}

void FileContent::check() {
  const FileStamp now = stampOf(status());
  const auto hasAt = [this](std::uint64_t offset, std::string_view bytes) {
    std::string found(bytes.size(), '\0');
    return readAt(holeBytes_ + offset, found) == found.size() && found == bytes;
  };
  // A first read may have met the bytes from before this stamp, which then vouches for nothing.
  const bool isFirst = seen_ == 0 && !stamp_.vouchesFor(now);
  if (!compressed_ && !stamp_.vouchesFor(now) &&
      !(hasAt(seen_ - tail_.size(), tail_) && hasAt(0, head_)))
    throw ContentLost{};
  stamp_ = now;
  stamp_.reliable &= !isFirst;
}

void FileContent::note(std::string_view bytes) {
  offset_ += bytes.size();
  if (offset_ <= seen_) return;
  constexpr std::size_t edgeBytes = FilePrint::edgeBytesMax;
  const std::string_view added = lastOf(bytes, offset_ - seen_);
  seen_ = offset_;
  head_ += added.substr(0, edgeBytes - head_.size());
  tail_ += lastOf(added, edgeBytes);
  tail_.erase(0, tail_.size() - std::min(edgeBytes, tail_.size()));
}

bool FileContent::seek(std::uint64_t offset) {
  constexpr std::size_t edgeBytes = FilePrint::edgeBytesMax;
  if (offset < offset_) rewind();
  std::vector<char> passed(compressed_ ? startBytes : edgeBytes);
  while (offset_ < offset) {
    // Of a plain file, the print needs only the two edges.
    const std::uint64_t end = std::min(offset, stamp_.size - std::min(stamp_.size, holeBytes_));
    if (!compressed_ && offset_ >= edgeBytes && end > offset_ + edgeBytes) {
      offset_ = end - edgeBytes;
      stored_ = holeBytes_ + offset_;
      if (offset_ > seen_) tail_.clear();
      seen_ = std::max(seen_, offset_);
    }
    const std::size_t size = std::min<std::uint64_t>(passed.size(), offset - offset_);
    if (read(std::span(passed).first(size)) == 0) return false;
  }
  return true;
}

std::string FileContent::start(std::size_t size) {
  rewind();
  std::string bytes(size, '\0');
  try {
    while (read(std::span(bytes).subspan(offset_)) > 0) {
    }
  } catch (const DataError&) {
    // Whoever reads on meets the damage again.
    bytes.resize(offset_);
  } catch (const ContentLost&) {
    bytes.clear();
  }
  bytes.resize(std::min<std::uint64_t>(bytes.size(), offset_));
  rewind();
  return bytes;
}

bool FileContent::bears(const FilePrint& print) try {
  forget();
  return seek(print.size) &&
         edgeHash(std::string_view(head_).substr(0, print.edgeBytes)) == print.headHash &&
         edgeHash(lastOf(tail_, print.edgeBytes)) == print.tailHash;
} catch (const DataError&) {
  return false;
} catch (const ContentLost&) {
  return false;
}

std::unique_ptr<FileContent> openListed(const ListedFile& file, FileKind kind) {
  auto content = std::make_unique<FileContent>(file.path, kind);
  const int error = content->openError();
  if (error != 0 && error != ENOENT) throw readError(file.path, error);
  if (error != 0 || content->stamp().inode != file.stamp.inode) return nullptr;
  return content;
}

}  // namespace weir::detail
