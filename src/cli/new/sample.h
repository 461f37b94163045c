#pragma once

// The start of a data file, as a table of texts.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "weir/io/read_options.h"

namespace weir::cli {

/// What the user has settled.
struct SampleOptions {
  /// The name of the column with the event time.
  std::string time;
  std::optional<bool> header;
  DateOrder dateOrder = DateOrder::Unknown;
  DecimalMark decimalMark = DecimalMark::Detect;
};

struct Sample {
  static constexpr std::size_t bytesMax = std::size_t{8} << 20;

  struct Column {
    /// As the file has it. For JSON, a path.
    std::string name;
    /// Of a JSON array: the SPL type of its elements.
    std::string elementType;
    /// No attribute can hold what it does.
    bool unreadable = false;
  };

  struct Row {
    std::uint64_t line = 0;
    /// By column. JSON's nulls and absent keys have no text.
    std::vector<std::optional<std::string>> cells;
  };

  bool isJson = false;
  std::vector<Column> columns;
  std::vector<Row> rows;
  /// The lines of records that are no rows of the table.
  std::vector<std::uint64_t> badLines;
  /// The file has no more.
  bool whole = true;

  char separator = ',';
  bool hasHeader = true;
  /// How many lines precede the first row.
  std::uint64_t linesAbove = 0;
};

/// Tells CSV from JSON Lines by the content. These throw `DataError` if the file is neither.
Sample readSample(const std::string& path, const SampleOptions& options);

}  // namespace weir::cli
