#pragma once

// What can be told of a file without reading it.

#include <sys/stat.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "weir/core/fields.h"
#include "weir/core/time.h"

namespace weir::detail {

/// Stays the same when a file is renamed, and changes when it is written. It leaves out the device,
/// whose number may change when the machine or its container starts again.
struct FileStamp {
  std::uint64_t inode = 0, size = 0;
  Timestamp modified = minTime;
  /// A file's times move in ticks, so a change right after the last one could leave them as they
  /// are. This is false for a stamp that was taken so soon.
  bool reliable = false;

  bool matches(const FileStamp& other) const {
    return inode == other.inode && size == other.size && modified == other.modified;
  }
  /// Whether the file has certainly not been written between this stamp and `later`.
  bool vouchesFor(const FileStamp& later) const { return reliable && matches(later); }
};
WEIR_FIELDS(FileStamp, inode, size, modified, reliable);

FileStamp stampOf(const struct stat& status);

/// As `ByteSource::version`.
std::string versionOf(const struct stat& status);

/// A regular file, as it was when it was listed.
struct ListedFile {
  std::string path;
  /// What saved state calls it.
  std::string name;
  FileStamp stamp;
  /// When it was last written, renamed or given other attributes.
  Timestamp changed;
};

/// Empty unless the path leads to a regular file.
std::optional<ListedFile> listFile(std::string path, std::string name);

/// The regular files in the folder of `path`, each named by its path, in bytewise order.
std::vector<ListedFile> listFilesBeside(const std::string& path);

/// Whether the same files have the same paths.
bool listSameFiles(const std::vector<ListedFile>& a, const std::vector<ListedFile>& b);

/// Whether a file's time is less than `span` from now. Its file system's clock may be ahead.
bool isWithin(Timestamp time, Duration span);

}  // namespace weir::detail
