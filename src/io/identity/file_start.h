#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "weir/io/detail/bytes.h"

namespace weir::detail {

/// What a format makes of the first bytes of a file.
struct FileStart {
  /// All before the first record. Nothing if there should be a header and is none, as when a writer
  /// goes on in a file that has been truncated.
  std::optional<std::string> header = std::string();
  /// Whether a whole record follows.
  bool hasRecord = false;

  /// Of lines that begin with that header, which may be empty.
  static FileStart under(std::string header, std::string_view start);
};

/// `usualHeader` is that of an earlier file, or empty.
using ExamineStart =
    std::function<FileStart(std::string_view start, const std::string& usualHeader)>;

/// Whether a format's reader finds a record in these bytes. Throws `DataError` if no header fits.
using FindsRecord = std::function<bool(std::unique_ptr<ByteSource>)>;

/// For a header that names the columns: asks the format's own reader where that ends.
ExamineStart examinerOfNames(FindsRecord findsRecord);

/// Where each of the first whole lines ends, after its line end.
std::vector<std::size_t> lineEndsIn(std::string_view text, std::size_t linesMax);

/// The warning for a file whose `header` is nothing.
inline std::string missingHeaderWarning(const std::string& path, bool borrows) {
  return path + " starts with no header that names the columns" +
         (borrows ? ", so that of the file before it is used" : "");
}

}  // namespace weir::detail
