#pragma once

#include <memory>
#include <string>

#include "weir/io/detail/bytes.h"
#include "weir/io/schema.h"

namespace weir {

struct CsvWriteOptions {
  /// Whether the first line names the columns.
  bool header = true;
  char separator = ',';
  /// What an empty `std::optional` is written as.
  std::string missing;
  /// Puts an apostrophe before text that a spreadsheet would run as a formula, such as =1+1.
  bool guardFormulas = false;
};

/// Writes RFC 4180 with LF line ends. A nested struct becomes the columns `outer.inner`, a
/// collection JSON in one field, and a type that is no struct the column `value`. Throws
/// `UsageError` for options that would make the output ambiguous.
std::unique_ptr<RecordWriter> writeCsv(const Schema& schema, const CsvWriteOptions& options);

}  // namespace weir
