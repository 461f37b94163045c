#pragma once

// Weir's own options of the text formats. A table may give one with or without its format's prefix.

#include <string>
#include <string_view>

#include "sql/connectors/format.h"

namespace weir::sql {

inline constexpr std::string_view readerOptionNames =
    "detect time-format time-zone date-order epoch-unit year decimal-mark encoding bad-rows "
    "record-size-max columns.*";

struct ReaderOptions {
  explicit ReaderOptions(const TableOptions& format);

  /// Fills the members that the options of all formats have.
  template <class FormatOptions>
  void applyTo(FormatOptions& options) const {
    options.columns = columns;
    options.time = time;
    options.decimalMark = decimalMark;
    if (encoding != Encoding::Detect) options.encoding = encoding;
    options.badRows = badRows;
    options.recordBytesMax = recordBytesMax;
  }

  /// The file is read as Weir's own readers do, and not by Flink's rules.
  bool detects = false;
  ColumnMap columns;
  TimeOptions time;
  DecimalMark decimalMark = DecimalMark::Detect;
  Encoding encoding;
  BadRows badRows = BadRows::Fail;
  std::size_t recordBytesMax = defaultRecordBytesMax;
};

/// The options that give these.
std::vector<Option> optionsFor(const TimeOptions& time, DecimalMark mark, const ColumnMap& columns);

/// The pattern of "combined" or "syslog". Any other text is a pattern itself.
std::string logPatternNamed(const std::string& name);

/// Those entries whose members `record` has.
ColumnMap columnsIn(ColumnMap columns, const Schema& record);

/// A reader's message, with the names that its options have in SQL.
std::string inWordsOfSql(std::string message);

}  // namespace weir::sql
