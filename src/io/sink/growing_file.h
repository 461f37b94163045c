#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "weir/core/fields.h"
#include "weir/store/file_system.h"

namespace weir::detail {

/// The start of a file, as a checkpoint knows it: its length, and its first and last bytes.
struct Extent {
  std::uint64_t length = 0;
  std::string head, tail;

  void extend(std::string_view bytes);
};
WEIR_FIELDS(Extent, length, head, tail);

/// Throws `StateError` unless the file has `extent`, and at most `slack` bytes after it.
void expectExtent(FileSystem& files, const std::string& path, const Extent& extent,
                  std::uint64_t slack);

/// Remembers what has been changed, to sync it later and on another thread.
class Unsynced {
 public:
  explicit Unsynced(FileSystem& files) : files_(files) {}

  /// Writes to a file that exists. Only one may be unsynced at a time.
  void write(const std::string& path, std::uint64_t offset, std::string_view bytes);
  void addDirectory(const std::string& path) { directory_ = path; }
  void sync();

  /// For a reset, after which the same bytes are written again.
  void forgetFile() { file_.reset(); }

 private:
  FileSystem& files_;
  /// Kept open, since only a descriptor from before a write is sure to hear that it failed.
  std::unique_ptr<File> file_;
  std::string directory_;
};

}  // namespace weir::detail
