#pragma once

#include <optional>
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
  /// If empty, an apostrophe is put before text that a spreadsheet would run, such as =1+1 or
  /// @SUM(A1). If true, also before other text that starts as a formula does, such as @name.
  /// Numbers are left alone.
  std::optional<bool> guardFormulas;
};

}  // namespace weir
