#include "weir/spl/detail/functions/times.h"

#include <array>
#include <chrono>
#include <cmath>
#include <ctime>
#include <string_view>

#include "io/text/classic_locale.h"
#include "spl/functions/zone.h"
#include "weir/spl/detail/error.h"
#include "weir/spl/detail/functions/strings.h"
#include "weir/spl/detail/text.h"

namespace weir::spl::fn {
namespace {

Instant normalized(__int128_t seconds, std::int64_t nanoseconds, std::int32_t machineId) {
  const Instant part = toInstant(Timestamp(Duration(nanoseconds)));
  seconds += part.seconds;
  if (seconds < INT64_MIN || seconds > INT64_MAX) {
    throw RuntimeError("the seconds of a timestamp do not fit in an int64");
  }
  return {static_cast<std::int64_t>(seconds), part.nanoseconds, machineId};
}

/// About a billion years, so that a year fits in an int32.
std::int64_t checkedSeconds(const Instant& time) {
  constexpr std::int64_t limit = std::int64_t{1} << 55;
  if (time.seconds > -limit && time.seconds < limit) return time.seconds;
  throw RuntimeError("a timestamp of " + std::to_string(time.seconds) +
                     " seconds lies beyond the calendar");
}

Calendar calendarOf(std::int64_t seconds, const Zone::Offset& offset) {
  using namespace std::chrono;
  // The calendar repeats after 400 years, weekdays too, and the library's covers far more.
  constexpr std::int64_t cycle = std::int64_t{146097} * 86400;
  const std::int64_t reading = seconds + offset.seconds;
  const sys_seconds near(std::chrono::seconds(reading % cycle));
  const sys_days today = floor<days>(near);
  const year_month_day date(today);
  const auto clock = static_cast<std::int32_t>((near - today).count());
  const auto number = [](auto part) { return static_cast<std::int32_t>(unsigned{part}); };
  return {.sec = clock % 60,
          .min = clock / 60 % 60,
          .hour = clock / 3600,
          .mday = number(date.day()),
          .mon = number(date.month()) - 1,
          .year = int{date.year()} + static_cast<std::int32_t>(reading / cycle * 400) - 1900,
          .wday = number(weekday(today).c_encoding()),
          .yday = static_cast<std::int32_t>((today - sys_days(date.year() / 1 / 1)).count()),
          .isdst = offset.summer ? 1 : 0,
          .gmtoff = offset.seconds,
          .zone = offset.abbreviation};
}

/// Fields beyond their range carry over, as in `mktime`.
std::int64_t readingOf(const Calendar& c) {
  return cctz::civil_second(c.year + 1900L, c.mon + 1L, c.mday, c.hour, c.min, c.sec) - unixEpoch;
}

struct Reading {
  Calendar calendar;
  std::uint32_t nanoseconds = 0;

  Instant in(const std::string* zone) const {
    return {Zone::named(zone).instantOf(readingOf(calendar), -1), nanoseconds, 0};
  }
};

/// Reads `text` by a layout in which Y, M, D, h, m, s and f stand for digits, bbb for the name of a
/// month, and all else for any one character.
std::optional<Reading> readLayout(std::string_view layout, std::string_view text) {
  if (text.size() != layout.size()) return std::nullopt;
  constexpr std::string_view letters = "YMDhmsf", months = "janfebmaraprmayjunjulaugsepoctnovdec";
  std::array<std::int32_t, letters.size()> fields{};
  for (std::size_t at = 0; at < layout.size(); ++at) {
    const std::size_t field = letters.find(layout[at]);
    if (field == std::string_view::npos) continue;
    const bool pads =
        text[at] == ' ' && fields[field] == 0 && layout.substr(at + 1, 1) == layout.substr(at, 1);
    if (pads) continue;
    if (text[at] < '0' || text[at] > '9') return std::nullopt;
    fields[field] = 10 * fields[field] + (text[at] - '0');
  }
  auto [year, month, day, hour, minute, second, milliseconds] = fields;
  if (const std::size_t at = layout.find('b'); at != std::string_view::npos) {
    const std::size_t found = months.find(lower(std::string(text.substr(at, 3))));
    if (found == std::string_view::npos || found % 3 != 0) return std::nullopt;
    month = static_cast<std::int32_t>(found / 3) + 1;
  }
  return Reading{{second, minute, hour, day, month - 1, year - 1900},
                 static_cast<std::uint32_t>(milliseconds) * 1'000'000};
}

Instant readOrThrow(std::string_view layout, const std::string& text, const std::string* zone) {
  if (const std::optional<Reading> reading = readLayout(layout, text)) return reading->in(zone);
  throw RuntimeError("the time " + makeRStringLiteral(text) + " does not have the form " +
                     std::string(layout));
}

}  // namespace

Calendar calendarIn(const Instant& time, const std::string* zone) {
  const std::int64_t seconds = checkedSeconds(time);
  return calendarOf(seconds, Zone::named(zone).offsetAt(seconds));
}

Calendar utcCalendar(const Instant& time) {
  return calendarOf(checkedSeconds(time), {.abbreviation = "GMT"});
}

Instant instantOf(const Calendar& calendar, bool localByDefault) {
  const std::string& name = calendar.zone;
  const Zone* zone = nullptr;
  if (name.empty()) {
    if (localByDefault) zone = &Zone::named(nullptr);
  } else if (name != "UTC" && name != "GMT" && calendar.gmtoff == 0) {
    // Beside an offset, the name is an abbreviation that `time` wrote, and says less.
    zone = Zone::find(name);
  }
  const std::int64_t reading = readingOf(calendar);
  return {zone != nullptr ? zone->instantOf(reading, calendar.isdst) : reading - calendar.gmtoff};
}

std::string formatCalendar(const Calendar& c, const std::string& format) {
  const std::tm tm{c.sec,  c.min,  c.hour,  c.mday,   c.mon,         c.year,
                   c.wday, c.yday, c.isdst, c.gmtoff, c.zone.c_str()};
  const ClassicLocale classic;
  // The space tells an empty result from one that does not fit.
  const std::string marked = ' ' + format;
  for (std::string text(64, '\0'); text.size() <= (1 << 24); text.resize(4 * text.size())) {
    const std::size_t size = std::strftime(text.data(), text.size(), marked.c_str(), &tm);
    if (size > 0) return text.substr(1, size - 1);
  }
  throw RuntimeError("strftime: the result is longer than 16 MiB");
}

std::optional<Calendar> parseCalendar(const std::string& text, const std::string& format,
                                      std::uint32_t& used) {
  const ClassicLocale classic;
  std::tm tm{};
  const char* end = ::strptime(text.c_str(), format.c_str(), &tm);
  used = end == nullptr ? 0 : static_cast<std::uint32_t>(end - text.c_str());
  if (end == nullptr) return std::nullopt;
  Calendar calendar{tm.tm_sec, tm.tm_min,  tm.tm_hour, tm.tm_mday,
                    tm.tm_mon, tm.tm_year, tm.tm_wday, tm.tm_yday};
  calendar.isdst = -1;
  calendar.gmtoff = static_cast<std::int32_t>(tm.tm_gmtoff);
  if (tm.tm_zone != nullptr) calendar.zone = tm.tm_zone;
  return calendar;
}

Instant parseDigits(std::uint32_t format, const std::string& text, const std::string* zone) {
  static constexpr std::array<std::string_view, 7> layouts{
      "YYYYMMDDhhmmss",         "YYYY-MM-DD hh:mm:ss",     "MM-DD-YYYY hh:mm:ss",
      "DD-MM-YYYY hh:mm:ss",    "YYYY-MM-DD hh:mm:ss.fff", "MM-DD-YYYY hh:mm:ss.fff",
      "DD-MM-YYYY hh:mm:ss.fff"};
  return readOrThrow(layouts.at(format), text, zone);
}

Instant parseDateAndTime(const std::string& date, const std::string& time, const std::string* zone,
                         bool lenient) {
  const std::string text = date + ' ' + time;
  if (!lenient) return readOrThrow("DD-bbb-YYYY hh:mm:ss.fff", text, zone);
  std::uint32_t used = 0;
  const std::optional<Calendar> calendar = parseCalendar(text, "%d-%b-%Y %H:%M:%S.", used);
  if (!calendar) return {};
  Reading reading{*calendar};
  for (std::uint32_t unit = 100'000'000; text[used] >= '0' && text[used] <= '9'; unit /= 10) {
    reading.nanoseconds += unit * static_cast<std::uint32_t>(text[used++] - '0');
  }
  return reading.in(zone);
}

Instant createTimestamp(std::int64_t seconds, std::uint32_t nanoseconds, std::int32_t machineId) {
  return normalized(seconds, nanoseconds, machineId);
}

Instant add(const Instant& time, double seconds) {
  if (!(std::fabs(seconds) < 0x1p64)) {
    throw RuntimeError("add: " + toText(seconds) + " seconds do not fit in a timestamp");
  }
  // The fraction is cut off, not rounded, as in a cast to timestamp.
  const double whole = std::floor(seconds);
  return normalized(time.seconds + static_cast<__int128_t>(whole),
                    time.nanoseconds + static_cast<std::int64_t>((seconds - whole) * 1e9),
                    time.machineId);
}

Instant add(const Instant& time, std::int64_t nanoseconds) {
  return normalized(__int128_t{time.seconds} + nanoseconds / nanosecondsPerSecond,
                    time.nanoseconds + nanoseconds % nanosecondsPerSecond, time.machineId);
}

std::int64_t diffAsNanos(const Instant& a, const Instant& b) {
  const __int128_t seconds = __int128_t{a.seconds} - b.seconds;
  return static_cast<std::int64_t>(seconds * nanosecondsPerSecond + a.nanoseconds - b.nanoseconds);
}

double diffAsSecs(const Instant& a, const Instant& b) {
  return static_cast<double>(__int128_t{a.seconds} - b.seconds) +
         static_cast<double>(std::int64_t{a.nanoseconds} - b.nanoseconds) / 1e9;
}

Instant getTimestamp() {
  return toInstant(std::chrono::floor<std::chrono::microseconds>(std::chrono::system_clock::now()));
}

double getTimestampInSecs() { return diffAsSecs(getTimestamp(), {}); }

std::int64_t getCPUCounterInNanoSeconds() {
  return Duration(std::chrono::steady_clock::now().time_since_epoch()).count();
}

std::string ctime(const Instant& time) {
  return formatCalendar(calendarIn(time, nullptr), "%a %b %e %H:%M:%S %Y");
}

}  // namespace weir::spl::fn
