#pragma once

// spl.time. `Sys.tm` and `Sys.TimestampFormat` are generated types, so they come as template
// parameters.

#include <cstdint>
#include <optional>
#include <string>

#include "weir/spl/detail/functions/arguments.h"

namespace weir::spl::fn {

/// `Sys.tm`: C's `struct tm`, which owns its zone.
struct Calendar {
  std::int32_t sec = 0, min = 0, hour = 0, mday = 0, mon = 0, year = 0, wday = 0, yday = 0;
  std::int32_t isdst = 0, gmtoff = 0;
  std::string zone;

  template <class Tm>
  static Calendar of(const Tm& tm) {
    return {tm.a_sec,  tm.a_min,  tm.a_hour,  tm.a_mday,   tm.a_mon, tm.a_year,
            tm.a_wday, tm.a_yday, tm.a_isdst, tm.a_gmtoff, tm.a_zone};
  }

  template <class Tm>
  void copyTo(Tm& tm) const {
    tm = {sec, min, hour, mday, mon, year, wday, yday, isdst, gmtoff, zone};
  }
};

// A null zone is the machine's.
Calendar calendarIn(const Instant& time, const std::string* zone);
Calendar utcCalendar(const Instant& time);
Instant instantOf(const Calendar& calendar, bool localByDefault);
std::string formatCalendar(const Calendar& calendar, const std::string& format);
std::optional<Calendar> parseCalendar(const std::string& text, const std::string& format,
                                      std::uint32_t& used);
Instant parseDigits(std::uint32_t format, const std::string& text, const std::string* zone);
Instant parseDateAndTime(const std::string& date, const std::string& time, const std::string* zone,
                         bool lenient);

Instant createTimestamp(std::int64_t seconds, std::uint32_t nanoseconds,
                        std::int32_t machineId = 0);
inline std::int64_t getSeconds(const Instant& time) { return time.seconds; }
inline std::uint32_t getNanoseconds(const Instant& time) { return time.nanoseconds; }
inline std::int32_t getMachineId(const Instant& time) { return time.machineId; }

Instant add(const Instant& time, double seconds);
Instant add(const Instant& time, std::int64_t nanoseconds);
std::int64_t diffAsNanos(const Instant& a, const Instant& b);
double diffAsSecs(const Instant& a, const Instant& b);

Instant getTimestamp();
double getTimestampInSecs();
std::int64_t getCPUCounterInNanoSeconds();

void time(const Instant& time, auto& tm) { calendarIn(time, nullptr).copyTo(tm); }
void time(const Instant& time, const std::string& zone, auto& tm) {
  calendarIn(time, &zone).copyTo(tm);
}
void gmtime(const Instant& time, auto& tm) { utcCalendar(time).copyTo(tm); }

std::string ctime(const Instant& time);

std::string strftime(const auto& tm, const std::string& format) {
  return formatCalendar(Calendar::of(tm), format);
}

void strptime(const std::string& text, const std::string& format, auto& tm, std::uint32_t& used) {
  if (const std::optional<Calendar> calendar = parseCalendar(text, format, used)) {
    calendar->copyTo(tm);
  }
}

template <HasFields Tm>
Instant toTimestamp(const Tm& tm, bool localByDefault = false) {
  return instantOf(Calendar::of(tm), localByDefault);
}

Instant toTimestamp(Enum auto format, const Text auto& text) {
  return parseDigits(indexOf(format), bytesOf(text), nullptr);
}

Instant toTimestamp(Enum auto format, const Text auto& text, const Text auto& zone) {
  return parseDigits(indexOf(format), bytesOf(text), &bytesOf(zone));
}

template <Text S>
Instant timeStringToTimestamp(const S& date, const S& time, bool lenient) {
  return parseDateAndTime(bytesOf(date), bytesOf(time), nullptr, lenient);
}

template <Text S>
Instant timeStringToTimestamp(const S& date, const S& time, const S& zone, bool lenient) {
  return parseDateAndTime(bytesOf(date), bytesOf(time), &bytesOf(zone), lenient);
}

Instant timeStringtoTimestamp(const auto&... arguments) {
  return fn::timeStringToTimestamp(arguments...);
}

inline std::uint32_t year(const Instant& t) { return calendarIn(t, nullptr).year + 1900; }
inline std::uint32_t month(const Instant& t) { return calendarIn(t, nullptr).mon; }
inline std::uint32_t day(const Instant& t) { return calendarIn(t, nullptr).mday; }
inline std::uint32_t hour(const Instant& t) { return calendarIn(t, nullptr).hour; }
inline std::uint32_t minute(const Instant& t) { return calendarIn(t, nullptr).min; }
inline std::uint32_t second(const Instant& t) { return calendarIn(t, nullptr).sec; }
inline std::uint32_t dayOfYear(const Instant& t) { return calendarIn(t, nullptr).yday; }
inline std::uint32_t dayOfWeek(const Instant& t) { return calendarIn(t, nullptr).wday; }

inline std::uint32_t gmyear(const Instant& t) { return utcCalendar(t).year + 1900; }
inline std::uint32_t gmmonth(const Instant& t) { return utcCalendar(t).mon; }
inline std::uint32_t gmday(const Instant& t) { return utcCalendar(t).mday; }
inline std::uint32_t gmhour(const Instant& t) { return utcCalendar(t).hour; }
inline std::uint32_t gmminute(const Instant& t) { return utcCalendar(t).min; }
inline std::uint32_t gmsecond(const Instant& t) { return utcCalendar(t).sec; }
inline std::uint32_t gmdayOfYear(const Instant& t) { return utcCalendar(t).yday; }
inline std::uint32_t gmdayOfWeek(const Instant& t) { return utcCalendar(t).wday; }

}  // namespace weir::spl::fn
