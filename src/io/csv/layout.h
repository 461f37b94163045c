#pragma once

// What the top of a file says about the rest: its separator, its columns and its decimal mark.

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "io/csv/cutter.h"
#include "io/csv/members.h"
#include "io/csv/syntax.h"
#include "io/text/numbers.h"
#include "weir/io/detail/csv.h"

namespace weir::csv_text {

struct Layout {
  Dialect dialect;
  /// Every field of the first line is quoted, so quotes say nothing about a value.
  bool quotesAll = false;
  /// Of the columns. Without a header, their numbers.
  std::vector<std::string> names;
  /// For each of `Members::values`, the columns that it is read from.
  std::vector<std::vector<std::size_t>> columns;
  /// How many fields a row may have. The two differ only where lines end in a separator, and
  /// fields beyond `names` must be empty.
  std::size_t fieldsMin = 0, fieldsMax = 0;
  Notation notation = Notation::LikelyPoint;
};

/// Leaves `cutter` at the first row. Empty if the file has nothing but blank lines.
std::optional<Layout> readLayout(Cutter& cutter, const Members& members,
                                 const CsvReadOptions& options);

/// Of rows with no header, by the options alone.
Layout fixedLayout(const Members& members, const CsvReadOptions& options);

}  // namespace weir::csv_text
