#pragma once

// What a sample shows of its file: the types of its columns, and how to window it.

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "cli/new/sample.h"
#include "weir/core/time.h"

namespace weir::cli {

struct Profile {
  enum class Kind { Text, Boolean, Integer, Float, Time, List };

  struct Attribute {
    /// A date and a time of day may stand in two.
    std::vector<std::size_t> columns;
    Kind kind = Kind::Text;
    bool optional = false;
    /// Not every row has the same value.
    bool varies = false;
    /// Of a text that is mostly numbers or times: names the first value that is none.
    std::string obstacle;
  };

  std::vector<Attribute> attributes;
  /// Set where the reader needs to be told.
  DateOrder dateOrder = DateOrder::Unknown;
  DecimalMark decimalMark = DecimalMark::Detect;

  /// The attributes with the event time, and with a few values that repeat.
  std::optional<std::size_t> time, key;
  /// How far a row's time is behind an earlier row's at most, and the first from the last.
  Duration disorder{}, span{};
  /// The times are dates alone.
  bool wholeDays = false;
};

/// Moves rows that the job cannot use, such as one of totals, to the sample's bad lines. Throws
/// `DataError` if a value has two readings and the options choose neither.
Profile profileOf(Sample& sample, const SampleOptions& options);

}  // namespace weir::cli
