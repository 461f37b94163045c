#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace weir::detail {

/// What a format makes of the first bytes of a file.
struct FileStart {
  /// All before the first record. Nothing if there should be a header and is none, as when a writer
  /// goes on in a file that has been truncated.
  std::optional<std::string> header = std::string();
  /// Whether a whole record follows.
  bool hasRecord = false;
};

/// `usualHeader` is that of an earlier file, or empty.
using ExamineStart =
    std::function<FileStart(std::string_view start, const std::string& usualHeader)>;

/// The warning for a file whose `header` is nothing.
inline std::string missingHeaderWarning(const std::string& path, bool borrows) {
  return path + " starts with no header that names the columns" +
         (borrows ? ", so that of the file before it is used" : "");
}

}  // namespace weir::detail
