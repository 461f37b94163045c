#pragma once

// The names that programs give to the older parts of a log.

#include <optional>
#include <string>
#include <vector>

namespace weir::detail {

/// One way to take a path for that of a rotated file. A compressor's ending may follow each form.
struct RotatedName {
  enum class Form {
    Appended,  ///< app.log.1, app.log-20240101
    Dated,     ///< app-2024-01-01.log
    Numbered,  ///< app-1.log, which may as well be a log of its own
  };

  /// The path of the file that is being written.
  std::string original;
  Form form = Form::Appended;
  /// Of app.log.2, which is older than app.log.1. Otherwise 0.
  int age = 0;
};

std::vector<RotatedName> rotatedNamesIn(const std::string& path);

std::optional<RotatedName> rotationOf(const std::string& original, const std::string& path);

/// Without an ending such as ".gz", also of a format that Weir does not read.
std::string uncompressedName(const std::string& path);

}  // namespace weir::detail
