#pragma once

// Reads text as CAST does. None of these takes spaces around the value.

#include <cstdint>
#include <optional>
#include <string_view>

#include "sql/eval/decimal.h"
#include "sql/values/value.h"

namespace weir::sql {

std::optional<bool> readBoolean(std::string_view text);
/// It drops a fraction.
Fault readInteger(std::string_view text, std::int64_t& value);
/// A number that is out of range becomes an infinity or zero.
bool readReal(std::string_view text, double& value);
bool readReal(std::string_view text, float& value);

/// In days. The day or the month may be left out, and a time that follows is ignored.
std::optional<std::int64_t> readDate(std::string_view text);
/// In nanoseconds. The seconds or the minutes may be left out.
std::optional<std::int64_t> readTime(std::string_view text);

struct TimestampReading {
  Moment local;
  /// In seconds ahead of UTC, if the text ends in "Z" or in something like "+01:00".
  std::optional<std::int64_t> offset;
};

/// A date, and perhaps a time after a space or a "T".
std::optional<TimestampReading> readTimestamp(std::string_view text);

}  // namespace weir::sql
