#pragma once

#include <string>

namespace weir {

/// The output is RFC 4180 with LF line ends. Options that would make it ambiguous are a
/// `UsageError`.
struct CsvWriteOptions {
  /// Whether the first line names the columns.
  bool header = true;
  /// ASCII that cannot occur in a number or a time, and is no quote or line end.
  char separator = ',';
  /// What an empty `std::optional` is written as.
  std::string missing;
  /// Puts an apostrophe before text that a spreadsheet would run as a formula, such as =1+1.
  /// Numbers are left alone.
  bool guardFormulas = false;
};

}  // namespace weir
