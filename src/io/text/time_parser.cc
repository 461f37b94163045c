#include "io/text/time_parser.h"

#include <cctz/time_zone.h>

#include <algorithm>
#include <cstdint>

#include "io/text/ascii.h"
#include "weir/core/error.h"

namespace weir {
namespace {

namespace chrono = std::chrono;

constexpr std::int64_t nanosecondsPerSecond = 1'000'000'000;

Problem outOfRange() { return {"is outside the range of a Timestamp, the years 1678 to 2261"}; }

Outcome fromNanoseconds(WideInteger count, Timestamp& time) {
  if (count <= minTime.time_since_epoch().count() || count >= maxTime.time_since_epoch().count()) {
    return outOfRange();
  }
  time = Timestamp(Duration(static_cast<std::int64_t>(count)));
  return {};
}

// The years 1973 to 2261 span less than a factor of 1000, so at most one unit lands in them.
std::optional<WideInteger> nanosecondsInLikelyUnit(std::string_view plain) {
  constexpr std::int64_t march1973 = 100'000'000 * nanosecondsPerSecond;
  for (const int power : {9, 6, 3, 0}) {
    const WideInteger count = scaleNumber(plain, power).value;
    if (count >= march1973 && count < maxTime.time_since_epoch().count()) return count;
  }
  return std::nullopt;
}

// Removes what follows a %, and returns it as cctz spells it. cctz accepts more, but ignores what
// %j, %U, %W and %Z have matched, which would give a wrong time in silence.
std::string consumeConversion(std::string_view& rest, const std::string& format) {
  constexpr std::string_view letters = "YymdeHIMSpbBhaAFTDRzsnt%";
  if (consume(rest, "f")) return "E*f";
  if (consume(rest, ":z")) return "Ez";
  for (const char* extension : {"Ez", "E*z", "E*S", "E3S", "E6S", "E9S", "E*f", "E4Y"}) {
    if (consume(rest, extension)) return extension;
  }
  const std::string letter(rest.substr(0, 1));
  if (letter.empty() || letters.find(letter) == std::string_view::npos) {
    throw UsageError("the time format " + excerpt(format) + " has %" + letter +
                     ", which is not one of %Y %y %m %b %B %d %e %a %A %H %I %p %M %S %f %z %s "
                     "%F %D %T %R %%");
  }
  rest.remove_prefix(1);
  return letter;
}

// In "%Y%m%d" cctz would let the year take every digit.
std::string withFixedYear(const std::string& conversion, std::string_view rest) {
  return conversion == "Y" && rest.starts_with('%') ? "E4Y" : conversion;
}

}  // namespace

TimeParser::TimeParser(const TimeOptions& options) : options_(options) {
  if (options.zone != "UTC") zone_.emplace(options.zone);
  std::string_view rest = options.format;
  if (!rest.empty() && rest.find('%') == std::string_view::npos) {
    throw UsageError("the time format " + excerpt(rest) +
                     " is not a strptime pattern such as \"%d/%m/%Y %H:%M:%S\"");
  }
  while (!rest.empty()) {
    pattern_ += consumeWhile(rest, [](char c) { return c != '%'; });
    if (!consume(rest, "%")) break;
    const std::string conversion = consumeConversion(rest, options.format);
    patternHasOffset_ |= conversion.ends_with('z') || conversion == "s";
    pattern_ += "%" + withFixedYear(conversion, rest);
  }
}

Outcome TimeParser::parse(std::string_view text, Timestamp& time) const {
  if (!pattern_.empty()) return parseWithFormat(text, time);
  if (std::string plain; text.find(':') == std::string_view::npos &&
                         !toPlainNumber(text, Notation::LikelyPoint, plain)) {
    return parseNumber(text, plain, time);
  }
  ClockReading reading;
  if (Outcome problem = parseCalendarText(text, options_.dateOrder, reading)) return problem;
  return toTimestamp(reading, time);
}

Outcome TimeParser::parseWithFormat(std::string_view text, Timestamp& time) const {
  // cctz overflows on a year within a few hundred of the least or greatest 64-bit integer.
  if (text.find("9223372036854775") != std::string_view::npos) return outOfRange();
  // The overload that takes a time_point of nanoseconds overflows without saying so.
  cctz::time_point<cctz::seconds> seconds;
  cctz::detail::femtoseconds fraction{};
  if (!cctz::detail::parse(pattern_, std::string(text), cctz::utc_time_zone(), &seconds,
                           &fraction)) {
    return Problem{"does not match the time format " + excerpt(options_.format)};
  }
  constexpr chrono::years farOutOfRange(1000);
  ClockReading reading{chrono::local_seconds(std::clamp<chrono::seconds>(
                           seconds.time_since_epoch(), -farOutOfRange, farOutOfRange)),
                       chrono::duration_cast<Duration>(fraction)};
  if (patternHasOffset_) reading.offset = chrono::seconds(0);
  return toTimestamp(reading, time);
}

Outcome TimeParser::parseNumber(std::string_view text, std::string_view plain,
                                Timestamp& time) const {
  if (options_.epochUnit != EpochUnit::Detect) {
    return fromNanoseconds(scaleNumber(plain, powerOfTenOf(options_.epochUnit)).value, time);
  }
  // YYYYMMDD and YYYYMMDDhhmmss are too small or large for any unit. YYYYMMDDhhmm is not.
  std::string_view rest = text;
  const std::size_t digits = consumeWhile(rest, isDigit).size();
  ClockReading reading;
  const bool isDate = (digits == 8 || digits == 12 || digits == 14) &&
                      (text.starts_with("19") || text.starts_with("20")) &&
                      !parseCalendarText(text, options_.dateOrder, reading);
  const std::optional<WideInteger> count = nanosecondsInLikelyUnit(plain);
  if (isDate && !count) return toTimestamp(reading, time);
  if (count && !isDate) return fromNanoseconds(*count, time);
  const std::string spreadsheet =
      digits == 5 ? "; if it is a spreadsheet's count of days, save the column as dates" : "";
  return Problem{
      "is ambiguous as a time: set epochUnit if it counts seconds or smaller units from 1970, "
      "or else timeFormat (in C++, time.epochUnit or time.format)" +
          spreadsheet,
      true};
}

Outcome TimeParser::toTimestamp(const ClockReading& reading, Timestamp& time) const {
  chrono::seconds seconds = reading.seconds.time_since_epoch();
  Duration fraction = reading.fraction;
  if (reading.offset) {
    seconds -= *reading.offset;
  } else if (zone_) {
    const TimeZone::Instants instants = zone_->toInstants(reading.seconds);
    seconds = instants.earliest.time_since_epoch();
    if (instants.skipped) fraction = {};
  }
  return fromNanoseconds(WideInteger{seconds.count()} * nanosecondsPerSecond + fraction.count(),
                         time);
}

}  // namespace weir
