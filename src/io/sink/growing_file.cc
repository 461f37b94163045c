#include "io/sink/growing_file.h"

#include <algorithm>

#include "weir/core/error.h"

namespace weir::detail {
namespace {

constexpr std::size_t sampleBytes = 1024;

std::string_view sampleAtEnd(std::string_view bytes) {
  return bytes.substr(bytes.size() - std::min(bytes.size(), sampleBytes));
}

bool holdsAt(File& file, std::uint64_t offset, const std::string& expected) {
  std::string found(expected.size(), '\0');
  return file.read(offset, found) == found.size() && found == expected;
}

[[noreturn]] void refuse(const std::string& path, const std::string& problem) {
  throw StateError("cannot go on writing " + path + ": " + problem +
                   "; put the file back as the job left it, or start afresh");
}

}  // namespace

void Extent::extend(std::string_view bytes) {
  length += bytes.size();
  head += bytes.substr(0, sampleBytes - head.size());
  tail = std::string(sampleAtEnd(tail += sampleAtEnd(bytes)));
}

void expectExtent(FileSystem& files, const std::string& path, const Extent& extent,
                  std::uint64_t slack) {
  const FileStatus status = files.status(path);
  if (status.kind != FileStatus::Kind::Regular) refuse(path, "it is missing");
  const std::string size = "it has " + std::to_string(status.size) + " bytes, ";
  if (status.size < extent.length) {
    refuse(path, size + "fewer than the " + std::to_string(extent.length) + " that were written");
  }
  if (status.size - extent.length > slack) {
    refuse(path, size + "more than the " + std::to_string(extent.length + slack) +
                     " that the checkpoint knows of");
  }
  const std::unique_ptr<File> file = files.openToRead(path);
  if (!holdsAt(*file, 0, extent.head) ||
      !holdsAt(*file, extent.length - extent.tail.size(), extent.tail)) {
    refuse(path, "its content is not what was written");
  }
}

void Unsynced::write(const std::string& path, std::uint64_t offset, std::string_view bytes) {
  file_ = files_.openToWrite(path);
  file_->write(offset, bytes);
}

void Unsynced::sync() {
  if (file_) file_->sync();
  file_.reset();
  if (!directory_.empty()) files_.syncDirectory(directory_);
  directory_.clear();
}

}  // namespace weir::detail
