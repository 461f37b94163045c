#pragma once

// The Gregorian calendar, over days since 1970.

#include <chrono>
#include <cstdint>

#include "sql/eval/decimal.h"
#include "sql/values/value.h"

namespace weir::sql {

constexpr std::int64_t secondsPerDay = 86'400;
constexpr std::int64_t millisecondsPerDay = secondsPerDay * 1000;
constexpr std::int64_t nanosecondsPerMillisecond = 1'000'000;
constexpr std::int64_t nanosecondsPerSecond = Moment::nanosecondsPerSecond;
constexpr std::int64_t nanosecondsPerDay = secondsPerDay * nanosecondsPerSecond;

/// These round down, and take a positive divisor.
constexpr std::int64_t floorQuotient(std::int64_t a, std::int64_t b) { return a / b - (a % b < 0); }
constexpr std::int64_t floorRemainder(std::int64_t a, std::int64_t b) {
  return a % b + (a % b < 0 ? b : 0);
}

struct CivilDate {
  static constexpr CivilDate ofDays(std::int64_t days) {
    const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(days))};
    return {int(date.year()), int(unsigned(date.month())), int(unsigned(date.day()))};
  }

  constexpr std::int64_t days() const {
    return std::chrono::sys_days(std::chrono::year(year) / month / day).time_since_epoch().count();
  }
  constexpr int daysInMonth() const {
    return int(unsigned((std::chrono::year(year) / month / std::chrono::last).day()));
  }
  constexpr bool isValid() const {
    return year >= 0 && year <= 9999 && month >= 1 && month <= 12 && day >= 1 &&
           day <= daysInMonth();
  }

  int year = 1970, month = 1, day = 1;
};

constexpr bool isInCalendar(std::int64_t days) {
  constexpr std::int64_t first = CivilDate{0, 1, 1}.days(), last = CivilDate{9999, 12, 31}.days();
  return days >= first && days <= last;
}

/// From 0 for Sunday.
constexpr int weekdayOf(std::int64_t days) { return int(floorRemainder(days + 4, 7)); }
/// From 1.
constexpr int dayOfYear(std::int64_t days) {
  return int(days - CivilDate{CivilDate::ofDays(days).year}.days()) + 1;
}

constexpr std::int64_t dayOf(Moment moment) { return floorQuotient(moment.seconds, secondsPerDay); }
/// In nanoseconds.
constexpr std::int64_t timeOfDay(Moment moment) {
  return floorRemainder(moment.seconds, secondsPerDay) * nanosecondsPerSecond + moment.nanoseconds;
}
constexpr Moment momentOf(std::int64_t days, std::int64_t time = 0) {
  return {days * secondsPerDay + time / nanosecondsPerSecond,
          static_cast<std::uint32_t>(time % nanosecondsPerSecond)};
}

/// Without the digits of its fraction beyond `precision`.
inline Moment truncated(Moment moment, int precision) {
  moment.nanoseconds -= moment.nanoseconds % static_cast<std::uint32_t>(powersOfTen[9 - precision]);
  return moment;
}

}  // namespace weir::sql
