#pragma once

// What the top of a file says about the rest: its dialect, its columns and their readings.

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "io/csv/cutter.h"
#include "io/csv/members.h"
#include "io/csv/syntax.h"
#include "io/text/ledger.h"
#include "weir/io/detail/csv.h"

namespace weir::csv_text {

struct Layout {
  Dialect dialect;
  /// Every field of the first line is quoted, so quotes say nothing about a value.
  bool quotesAll = false;
  /// An empty line is a row.
  bool hasEmptyRows = false;
  /// Of the columns. Without a header, their numbers.
  std::vector<std::string> names;
  /// For each of `Members::values`, the columns that it is read from.
  std::vector<std::vector<std::size_t>> columns;
  /// How many fields a row may have. The two differ only where lines end in a separator, and
  /// fields beyond `names` must be empty.
  std::size_t fieldsMin = 0, fieldsMax = 0;
  /// For a column of numbers that shows none of its own.
  Notation notation = Notation::LikelyPoint;
  /// For each of `Members::values`.
  ColumnStates states;
  std::vector<std::string> warnings;

  /// Of the columns that a member is read from, with `between` between.
  std::string nameOf(std::size_t member, const char* between) const;
};

/// Leaves `cutter` at the first row. Empty if the file has nothing but blank lines. Rows that have
/// been mended or appended since `saved` do not overturn how earlier ones were read.
std::optional<Layout> readLayout(Cutter& cutter, const Members& members,
                                 const CsvReadOptions& options,
                                 const std::optional<TextPosition>& saved);

/// A backslash, if the first rows are in good order with it for an escape and not without.
std::optional<char> detectEscape(Cutter& cutter, Dialect dialect);

/// The texts of a member's columns as one. If a part of a time is missing then so is the time: a
/// date alone would pass for midnight.
template <class TextOf>
void joinColumns(const std::vector<std::size_t>& columns, bool isText, const ValueParser& values,
                 const TextOf& textOf, std::string& joined) {
  joined.clear();
  for (const std::size_t column : columns) {
    const std::string_view part = textOf(column);
    if (!isText && values.isMissing(part)) return void(joined = part);
    joined.append(joined.empty() || part.empty() ? "" : " ").append(part);
  }
}

/// Of rows with no header, by the options alone.
Layout fixedLayout(const Members& members, const CsvReadOptions& options);

}  // namespace weir::csv_text
