#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "io/text/calendar_text.h"
#include "io/text/column_reading.h"
#include "io/text/problem.h"
#include "weir/core/time.h"
#include "weir/core/time_zone.h"
#include "weir/io/read_options.h"

namespace weir {

/// The power of ten that turns `unit`, which is not `Detect`, into nanoseconds.
constexpr int powerOfTenOf(EpochUnit unit) {
  return 3 * (static_cast<int>(EpochUnit::Nanoseconds) - static_cast<int>(unit));
}

/// Fails if the count of nanoseconds is beyond the range of a `Timestamp`.
Outcome fromNanoseconds(WideInteger count, Timestamp& time);

/// Turns text into a `Timestamp`. It never changes, so threads may share one.
///
/// A local time that the zone's clocks skipped is the instant of the jump.
class TimeParser {
 public:
  /// Throws `UsageError` for a bad zone or format.
  explicit TimeParser(const TimeOptions& options);

  /// `text` has no blanks around it. `time` changes only on success.
  Outcome parse(std::string_view text, Timestamp& time, ValueContext& context) const;

  /// For a time that stands in no column.
  Outcome parse(std::string_view text, Timestamp& time) const {
    ValueContext context{.alone = true};
    return parse(text, time, context);
  }

  /// Likewise in nanoseconds since 1970, with no bound on the year. With `isLocal` it gives what
  /// the clock showed, and only a time that has an offset is turned into UTC.
  Outcome parseWide(std::string_view text, bool isLocal, WideInteger& nanoseconds,
                    ValueContext& context) const;

  bool guessesYears() const { return options_.year.has_value(); }

 private:
  /// What is wanted of a text, and the result.
  struct Count {
    bool isLocal = false;
    WideInteger& nanoseconds;
  };

  void setFormat();
  Outcome parseWithFormat(std::string_view text, Count time, ValueContext& context) const;
  Outcome parseNumber(std::string_view text, std::string_view plain, Count time,
                      ValueContext& context) const;
  Outcome count(const ClockReading& reading, Count time, ValueContext& context) const;

  TimeOptions options_;
  /// `options_.format` as cctz spells it.
  std::string pattern_;
  bool patternHasOffset_ = false, patternLacksYear_ = false;
  /// Empty for a fixed offset, which needs no lookup.
  std::optional<TimeZone> zone_;
  std::chrono::seconds offset_{};
};

}  // namespace weir
