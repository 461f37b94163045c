#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "io/text/calendar_text.h"
#include "io/text/numbers.h"
#include "io/text/problem.h"
#include "weir/core/time.h"
#include "weir/core/time_zone.h"
#include "weir/io/read_options.h"

namespace weir {

/// The power of ten that turns `unit`, which is not `Detect`, into nanoseconds.
constexpr int powerOfTenOf(EpochUnit unit) {
  return 3 * (static_cast<int>(EpochUnit::Nanoseconds) - static_cast<int>(unit));
}

/// Turns text into a `Timestamp`. It never changes, so threads may share one.
///
/// A local time that the zone's clocks showed twice is the earlier instant, and one that they
/// skipped is the instant of the jump.
class TimeParser {
 public:
  /// Throws `UsageError` for a bad zone or format.
  explicit TimeParser(const TimeOptions& options);

  /// `text` has no blanks around it. `time` changes only on success.
  Outcome parse(std::string_view text, Timestamp& time) const;

 private:
  Outcome parseWithFormat(std::string_view text, Timestamp& time) const;
  Outcome parseNumber(std::string_view text, std::string_view plain, Timestamp& time) const;
  Outcome toTimestamp(const ClockReading& reading, Timestamp& time) const;

  TimeOptions options_;
  /// `options_.format` as cctz spells it.
  std::string pattern_;
  bool patternHasOffset_ = false;
  /// Empty for UTC, which needs no lookup.
  std::optional<TimeZone> zone_;
};

}  // namespace weir
