#pragma once

#include <algorithm>
#include <string>

#include "io/csv/layout.h"
#include "io/csv/members.h"
#include "io/text/ascii.h"
#include "io/text/value_parser.h"
#include "weir/io/detail/csv.h"

namespace weir::csv_text {

/// All that is fixed once the top of a file has been read. Its chunks share it.
struct Plan {
  std::string file;
  const CsvReadOptions& options;
  const Members& members;
  Layout layout;
  ValueParser values{{layout.notation, options.missing, options.time}};
  /// A word such as -999 would pass a fast path as a number, so it must be looked for first.
  bool missingLooksLikeValue = std::ranges::any_of(
      options.missing, [](const std::string& word) { return std::ranges::any_of(word, isDigit); });
};

}  // namespace weir::csv_text
