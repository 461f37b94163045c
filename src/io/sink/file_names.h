#pragma once

#include <cstdint>
#include <set>
#include <string>

#include "weir/store/file_system.h"

namespace weir::detail {

/// The name beside `path` under which its content is written before it appears.
std::string hiddenPath(const std::string& path);

/// The name beside `path` under which an earlier file waits until its successor is complete.
std::string earlierPath(const std::string& path);

/// The name beside `path` for a file that exists only while content is moved.
std::string scratchPath(const std::string& path);

/// The name beside `path` under which an input waits to be deleted.
std::string spentPath(const std::string& path);

/// `path`, or if that is taken, the first of `path.2`, `path.3` and so on that is not.
std::string vacantPath(const std::string& path);

/// The names of rolling files.
class FileSeries {
 public:
  /// Throws `UsageError` unless the pattern has one `{}`, in its last name.
  explicit FileSeries(const std::string& pattern);

  std::string directory() const;
  std::string path(std::uint64_t number) const;
  std::string hidden(std::uint64_t number) const { return hiddenPath(path(number)); }

  struct Present {
    std::set<std::uint64_t> visible, hidden;
  };
  Present find(FileSystem& files) const;

  /// Throws `StateError` if any file of the series is there.
  void expectNone(FileSystem& files) const;

  /// Gives a hidden file its name. Throws `StateError` if that is taken.
  void reveal(FileSystem& files, std::uint64_t number) const;

 private:
  /// With its slash, or empty.
  std::string folder_;
  std::string prefix_, suffix_;
};

/// For a file that has a name of the series but does not belong to it.
[[noreturn]] void throwForeign(const std::string& path);

}  // namespace weir::detail
