#include "io/text/time_parser.h"

#include <cctz/time_zone.h>

#include <algorithm>
#include <array>
#include <cstdint>

#include "io/text/ascii.h"
#include "weir/core/error.h"

namespace weir {
namespace {

namespace chrono = std::chrono;

constexpr std::int64_t nanosecondsPerSecond = 1'000'000'000;

Problem outOfRange() { return {"is outside the range of a Timestamp, the years 1678 to 2261"}; }

// The years 1973 to 2261 span less than a factor of 1000, so at most one unit lands in them.
EpochUnit likelyUnitOf(std::string_view plain) {
  constexpr std::int64_t march1973 = 100'000'000 * nanosecondsPerSecond;
  for (const EpochUnit unit : {EpochUnit::Seconds, EpochUnit::Milliseconds, EpochUnit::Microseconds,
                               EpochUnit::Nanoseconds}) {
    const WideInteger count = scaleNumber(plain, powerOfTenOf(unit)).value;
    if (count >= march1973 && count < maxTime.time_since_epoch().count()) return unit;
  }
  return EpochUnit::Detect;
}

Problem otherCount(const ColumnReading& reading) {
  constexpr std::array units{"", "seconds", "milliseconds", "microseconds", "nanoseconds"};
  if (reading.digitsAreDates) return {"is no date, as the column's other numbers are"};
  return {std::string("is not a time from 1973 to 2261 in ") +
          units[static_cast<std::size_t>(reading.epochUnit)] +
          ", which the column counts: epochUnit sets the unit, and allows earlier times"};
}

/// What a conversion reads: the year, month, day, hour, minute, second, half day, zone or nothing.
std::string_view fieldsOf(const std::string& conversion) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 13> all{{{"Yy", "Y"},
                                                                               {"mbBh", "m"},
                                                                               {"de", "d"},
                                                                               {"H", "H"},
                                                                               {"I", "HI"},
                                                                               {"M", "M"},
                                                                               {"S", "S"},
                                                                               {"p", "p"},
                                                                               {"z", "z"},
                                                                               {"FD", "Ymd"},
                                                                               {"T", "HMS"},
                                                                               {"R", "HM"},
                                                                               {"s", "YmdHMS"}}};
  for (const auto& [letters, fields] : all) {
    if (letters.find(conversion.back()) != std::string_view::npos) return fields;
  }
  return {};
}

/// Why a pattern that reads `fields` would give a wrong time. Empty if it would not.
std::string_view flawOfFormat(std::string fields, bool hasYear) {
  const auto has = [&](char field) { return fields.find(field) != std::string::npos; };
  std::ranges::sort(fields);
  if (std::ranges::adjacent_find(fields) != fields.end())
    return "reads one part of a time twice: %m is the month, and %M the minute";
  if (has('p') && !has('I')) return "has %p, which goes with the hour %I, and not %H";
  if (has('I') && !has('p')) return "has the hour %I, which needs %p for AM or PM: use %H";
  if (has('d') && !has('m')) return "has a day but no month, which is %m or %b";
  if (!has('Y') && !hasYear) return "has no year: set year (in C++, time.year)";
  return {};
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
  std::string letter(rest.substr(0, 1));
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

Outcome fromNanoseconds(WideInteger count, Timestamp& time) {
  if (count <= minTime.time_since_epoch().count() || count >= maxTime.time_since_epoch().count()) {
    return outOfRange();
  }
  time = Timestamp(Duration(static_cast<std::int64_t>(count)));
  return {};
}

TimeParser::TimeParser(const TimeOptions& options) : options_(options) {
  if (const std::optional<chrono::seconds> offset = offsetOf(options.zone)) {
    offset_ = *offset;
  } else {
    zone_.emplace(options.zone);
  }
  if (options.year && (*options.year < 1678 || *options.year > 2261))
    throw UsageError("the option year must be from 1678 to 2261");
  if (!options.format.empty()) setFormat();
}

void TimeParser::setFormat() {
  std::string_view rest = options_.format;
  const std::string subject = "the time format " + excerpt(rest);
  if (rest.find('%') == std::string_view::npos)
    throw UsageError(subject + " is not a strptime pattern such as \"%d/%m/%Y %H:%M:%S\"");
  std::string fields;
  while (!rest.empty()) {
    pattern_ += consumeWhile(rest, [](char c) { return c != '%'; });
    if (!consume(rest, "%")) break;
    const std::string conversion = consumeConversion(rest, options_.format);
    fields += fieldsOf(conversion);
    patternHasOffset_ |= conversion.ends_with('z') || conversion == "s";
    pattern_ += "%" + withFixedYear(conversion, rest);
  }
  if (const std::string_view flaw = flawOfFormat(fields, options_.year.has_value()); !flaw.empty())
    throw UsageError(subject + " " + std::string(flaw));
  patternLacksYear_ = fields.find('Y') == std::string::npos;
  if (patternLacksYear_) pattern_.insert(0, "%Y ");
}

Outcome TimeParser::parse(std::string_view text, Timestamp& time, ValueContext& context) const {
  WideInteger nanoseconds = 0;
  if (Outcome problem = parseWide(text, false, nanoseconds, context)) return problem;
  return fromNanoseconds(nanoseconds, time);
}

Outcome TimeParser::parseWide(std::string_view text, bool isLocal, WideInteger& nanoseconds,
                              ValueContext& context) const {
  const Count time{isLocal, nanoseconds};
  if (!context.year) context.year = options_.year;
  if (!pattern_.empty()) return parseWithFormat(text, time, context);
  if (std::string plain; text.find(':') == std::string_view::npos &&
                         !toPlainNumber(text, Notation::LikelyPoint, plain)) {
    return parseNumber(text, plain, time, context);
  }
  const bool given = options_.dateOrder != DateOrder::Unknown;
  DateOrder order = given ? options_.dateOrder : context.reading.dateOrder;
  ClockReading reading;
  if (Outcome problem = parseCalendarText(text, order, context.year, reading)) return problem;
  if (!given) context.reading.dateOrder = order;
  return count(reading, time, context);
}

Outcome TimeParser::parseWithFormat(std::string_view text, Count time,
                                    ValueContext& context) const {
  // cctz overflows on a year within a few hundred of the least or greatest 64-bit integer.
  if (text.find("9223372036854775") != std::string_view::npos) return outOfRange();
  std::string whole = patternLacksYear_ ? std::to_string(context.year.value_or(0)) + " " : "";
  // The overload that takes a time_point of nanoseconds overflows without saying so.
  cctz::time_point<cctz::seconds> seconds;
  cctz::detail::femtoseconds fraction{};
  if (!cctz::detail::parse(pattern_, whole.append(text), cctz::utc_time_zone(), &seconds,
                           &fraction)) {
    return Problem{"does not match the time format " + excerpt(options_.format)};
  }
  constexpr chrono::years farOutOfRange(10'000);
  ClockReading reading{.seconds = chrono::local_seconds(std::clamp<chrono::seconds>(
                           seconds.time_since_epoch(), -farOutOfRange, farOutOfRange)),
                       .fraction = chrono::duration_cast<Duration>(fraction),
                       .namesNoYear = patternLacksYear_};
  if (patternHasOffset_) reading.offset = chrono::seconds(0);
  return count(reading, time, context);
}

Outcome TimeParser::parseNumber(std::string_view text, std::string_view plain, Count time,
                                ValueContext& context) const {
  const auto countIn = [&](EpochUnit unit) {
    time.nanoseconds = scaleNumber(plain, powerOfTenOf(unit)).value;
    return Outcome();
  };
  if (options_.epochUnit != EpochUnit::Detect) return countIn(options_.epochUnit);
  ColumnReading& column = context.reading;
  const EpochUnit unit = likelyUnitOf(plain);
  if (column.epochUnit != EpochUnit::Detect)
    return unit == column.epochUnit ? countIn(unit) : otherCount(column);

  // YYYYMMDD and YYYYMMDDhhmmss are too small or large for any unit. YYYYMMDDhh[mm] is not.
  std::string_view rest = text;
  const std::size_t digits = consumeWhile(rest, isDigit).size();
  DateOrder order{};
  ClockReading reading;
  const bool isDate =
      (digits == 8 || (digits == 10 && !context.alone) || digits == 12 || digits == 14) &&
      (text.starts_with("19") || text.starts_with("20")) &&
      !parseCalendarText(text, order, {}, reading);
  if (isDate && (unit == EpochUnit::Detect || column.digitsAreDates)) {
    column.digitsAreDates = true;
    return count(reading, time, context);
  }
  if (column.digitsAreDates) return otherCount(column);
  if (unit != EpochUnit::Detect && !isDate) return countIn(column.epochUnit = unit);
  const std::string spreadsheet =
      digits == 5 ? "; if it is a spreadsheet's count of days, save the column as dates" : "";
  return Problem{
      "is ambiguous as a time: set epochUnit if it counts seconds or smaller units from 1970, "
      "or else timeFormat (in C++, time.epochUnit or time.format)" +
          spreadsheet,
      true, Problem::Choice::EpochUnit};
}

Outcome TimeParser::count(const ClockReading& reading, Count time, ValueContext& context) const {
  const chrono::seconds offset =
      reading.offset.value_or(time.isLocal ? chrono::seconds(0) : offset_);
  chrono::seconds seconds = reading.seconds.time_since_epoch() - offset;
  Duration fraction = reading.fraction;
  const bool zoned = zone_ && !reading.offset && !time.isLocal;
  if (zoned) {
    const TimeZone::Instants instants = zone_->toInstants(reading.seconds);
    seconds = (context.secondTime ? instants.latest : instants.earliest).time_since_epoch();
    context.repeatedAfter = instants.latest - instants.earliest;
    if (instants.skipped) fraction = {};
  }
  time.nanoseconds = WideInteger{seconds.count()} * nanosecondsPerSecond + fraction.count();
  context.isShifted = reading.offset && offset != chrono::seconds(0);
  context.namesNoYear = reading.namesNoYear;
  if (Timestamp near; (zoned || reading.namesNoYear) && !fromNanoseconds(time.nanoseconds, near))
    context.localTime = near;
  return {};
}

}  // namespace weir
