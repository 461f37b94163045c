#pragma once

// What a sample shows of its file: each column's type and reading, the options that a reader needs
// for it, and its event time.

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "io/guess/column_type.h"
#include "io/guess/sample.h"
#include "weir/core/time.h"

namespace weir::guess {

struct Profile {
  struct Attribute {
    /// A date, a time of day, AM or PM, and an offset may stand in several.
    std::vector<std::size_t> columns;
    Type type = Type::Text;
    /// Of a number or a time.
    Trial trial;
    bool optional = false;
    /// Not every row has the same value.
    bool varies = false;
    /// Of a text that is mostly numbers or times: what keeps it from being read so.
    std::string obstacle;
    /// A number that is taken for thousands by the notation of other columns.
    std::string borrowedFor;
    /// Set if all but a few values are times.
    std::optional<Trial> asTimes;
    /// Of a time in a table: some value names its zone; all are dates alone.
    bool hasZone = false, isDate = false;
  };

  std::vector<Attribute> attributes;
  /// The columns are known by their numbers, since some have no names, or the same.
  bool numbered = false;
  /// Set where the reader needs to be told. The zone is empty for UTC.
  TimeOptions timeOptions;
  DecimalMark decimalMark = DecimalMark::Detect;
  /// Empty if the usual words for a missing value will do.
  std::vector<std::string> missing;

  /// The attributes with the event time, and with a few values that repeat.
  std::optional<std::size_t> time, key;
  /// How far a row's time is behind an earlier row's at most, and the first from the last.
  Duration disorder{}, span{};
  /// The times are dates alone.
  bool wholeDays = false;
};

/// Moves rows that a job cannot use, such as one of totals, to the sample's bad lines, and adds to
/// its warnings. Throws `DataError` if a value has two readings and the options choose neither.
Profile profileOf(Sample& sample, const SampleOptions& options);

}  // namespace weir::guess
