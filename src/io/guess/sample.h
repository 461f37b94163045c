#pragma once

// The start of a data file, as a table of texts.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/csv/syntax.h"
#include "weir/io/detail/bytes.h"
#include "weir/io/read_options.h"

namespace weir::guess {

enum class Type { Text, Boolean, Integer, Float, Time };

/// What the user has settled.
struct SampleOptions {
  /// The name of the column with the event time.
  std::string eventTime;
  /// By the name of the column.
  std::map<std::string, Type> types;
  std::optional<bool> header;
  /// For a log.
  std::string pattern;
  /// For JSON.
  std::optional<std::string> rows;
  Encoding encoding;
  DecimalMark decimalMark = DecimalMark::Detect;
  /// With an empty zone, the file may name one.
  TimeOptions time{.zone = ""};

  /// The sample is for a table, of which no row may be left out and no column is the event time.
  /// It then holds only the first rows, and each that has a value of a new shape.
  bool forTable = false;
  /// The file is known to be CSV, and perhaps how it is split.
  bool isCsv = false;
  std::optional<char> separator;
  /// Beside the usual ones.
  std::vector<std::string> missing;
};

struct Sample {
  static constexpr std::size_t bytesMax = std::size_t{8} << 20;

  enum class Format { Csv, Json, Log };

  struct Column {
    /// As the file has it. For JSON, a path.
    std::string name;
    /// The keys of that path, which may have dots of their own.
    std::vector<std::string> keys;
    /// Of JSON's arrays of plain values.
    std::optional<Type> elements;
    /// Only text can hold its objects or arrays.
    bool holdsJson = false;
    /// It has JSON's own numbers, whose decimal mark is the point.
    bool hasLiterals = false;
  };

  struct Row {
    std::uint64_t line = 0;
    /// By column. JSON's nulls and absent keys have no text.
    std::vector<std::optional<std::string>> cells;
  };

  /// Makes bad lines of them, and returns how many.
  std::size_t dropRows(const std::function<bool(const Row&)>& isBad);

  Format format = Format::Csv;
  std::string file;
  std::vector<Column> columns;
  std::vector<Row> rows;
  /// The lines of records that are no rows of the table.
  std::vector<std::uint64_t> badLines;
  /// The file has no more.
  bool whole = true;
  /// If one had to be guessed.
  std::string codePage;
  std::vector<std::string> warnings;

  csv_text::Dialect dialect;
  bool hasHeader = true;
  /// How many lines precede the first row, and how many of those precede the header.
  std::uint64_t linesAbove = 0, titleLines = 0;
  /// The fields above the header, with a blank after each.
  std::string titles;

  /// The path to JSON's rows, if they lie within an object.
  std::string rowsPath;
  /// Of a log: "combined" or "syslog", unless it has the pattern of the options.
  std::string logFormat;
};

/// Tells the format by the content. Throws `DataError` if the file is no table.
Sample readSample(const std::string& path, const SampleOptions& options);
Sample readSample(std::unique_ptr<ByteSource> source, const SampleOptions& options);

}  // namespace weir::guess
