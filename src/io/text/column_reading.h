#pragma once

#include <array>
#include <optional>

#include "io/text/numbers.h"
#include "weir/core/time.h"
#include "weir/io/read_options.h"

namespace weir {

/// The one way in which a column's values are read. Each part is open until a value shows it, and
/// then holds for all: a value that does not fit is bad.
struct ColumnReading {
  Notation notation = Notation::LikelyPoint;
  /// Its sign or code, followed by zeros.
  std::array<char, 8> currency{};
  DateOrder dateOrder = DateOrder::Unknown;
  /// A bare number counts this from 1970, or else may spell a date, as 20240304 does.
  EpochUnit epochUnit = EpochUnit::Detect;
  bool digitsAreDates = false;

  bool operator==(const ColumnReading&) const = default;
};

/// What passes between a parser and the column that a value stands in.
struct ValueContext {
  /// The parser heeds it, and on success fills in what the value shows.
  ColumnReading reading;
  /// There is no column, as in a message, so no other value will settle a doubt.
  bool alone = false;
  /// For a time that names none. If empty, that of the options.
  std::optional<int> year;
  /// For a time that the clocks showed twice.
  bool secondTime = false;

  /// The time named an offset from UTC other than 0.
  bool isShifted = false;

  /// The rest is set for a time that depends on the zone or the year.
  std::optional<Timestamp> localTime;
  bool namesNoYear = false;
  /// If the clocks showed it twice: how far apart.
  Duration repeatedAfter{};
};

}  // namespace weir
