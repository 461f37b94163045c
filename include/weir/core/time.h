#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace weir {

/// A length of time. One nanosecond is a *tick*.
using Duration = std::chrono::nanoseconds;

/// An instant in UTC, from the year 1678 to 2261.
using Timestamp = std::chrono::sys_time<Duration>;

/// The least step of time.
inline constexpr Duration tick{1};

/// The watermark before any tuple. No tuple may have this time.
inline constexpr Timestamp minTime = Timestamp::min();

/// The watermark after the end of a stream. No tuple may have this time.
inline constexpr Timestamp maxTime = Timestamp::max();

/// `time + duration`, held between `minTime` and `maxTime`.
constexpr Timestamp saturatingAdd(Timestamp time, Duration duration) {
  std::int64_t sum = 0;
  if (__builtin_add_overflow(time.time_since_epoch().count(), duration.count(), &sum)) {
    return duration.count() > 0 ? maxTime : minTime;
  }
  return Timestamp(Duration(sum));
}

/// ISO 8601 in UTC, with 0, 3, 6 or 9 fraction digits: "2013-03-10T05:00:00.250Z".
std::string toString(Timestamp time);

/// Appends what `toString` returns.
void appendTo(std::string& text, Timestamp time);

/// In the largest unit that divides it: "90s", "2h", "1500ms".
std::string toString(Duration duration);

}  // namespace weir
