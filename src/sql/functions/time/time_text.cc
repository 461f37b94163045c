// The functions between times, their text and their counts since 1970.

#include <algorithm>
#include <cmath>
#include <limits>

#include "io/text/ascii.h"
#include "sql/eval/calendar.h"
#include "sql/functions/characters.h"
#include "sql/functions/compiled.h"
#include "sql/functions/operators/time_arithmetic.h"
#include "sql/functions/tables.h"
#include "sql/functions/time/time_pattern.h"

namespace weir::sql {
namespace {

constexpr std::string_view usualPattern = "yyyy-MM-dd HH:mm:ss";

/// A date, and perhaps a space and a time with its seconds. Unlike CAST, it takes nothing else.
std::optional<TimestampReading> readUsual(std::string_view text) {
  const bool isUsual = text.size() <= 10 || (text.find('T') == std::string_view::npos &&
                                             std::ranges::count(text, ':') == 2);
  const std::optional<TimestampReading> reading = isUsual ? readTimestamp(text) : std::nullopt;
  return reading && !reading->offset ? reading : std::nullopt;
}

Moment instantOf(const TimestampReading& reading, const Zone& zone) {
  if (!reading.offset) return zone.toInstant(reading.local);
  return {reading.local.seconds - *reading.offset, reading.local.nanoseconds};
}

/// It also knows the commoner of Java's abbreviations.
std::optional<Zone> zoneNamed(std::string_view name) {
  static constexpr std::pair<std::string_view, std::string_view> abbreviations[] = {
      {"AET", "Australia/Sydney"},   {"CST", "America/Chicago"}, {"CTT", "Asia/Shanghai"},
      {"ECT", "Europe/Paris"},       {"IST", "Asia/Kolkata"},    {"JST", "Asia/Tokyo"},
      {"PST", "America/Los_Angeles"}};
  for (const auto& [abbreviation, full] : abbreviations)
    if (name == abbreviation) return Zone::named(full);
  return Zone::named(name);
}

Compiled<std::optional<Zone>> zoneArgument(Call& call, std::size_t index) {
  if (const Value* const name = call.constant(index); name != nullptr && !zoneNamed(name->text())) {
    throw Mistake(call.site.span, "there is no time zone " + excerpt(name->text()),
                  "name one like 'UTC', 'Europe/Oslo' or 'GMT+08:00'");
  }
  return {call, index, zoneNamed, "UTC"};
}

ExpressionPtr bindDateFormat(Call& call) {
  const Compiled pattern(call, 1, TimePattern::modern);
  if (!call.type(0).isTimestamp()) call.convert(0, {Type::Timestamp, 9});
  const Zone zone = call.type(0).is(Type::TimestampLtz) ? call.zone() : Zone();
  return call.strict(Type::string(), [=](Arguments arguments, Value& result) {
    pattern(arguments)->print(arguments[0].moment(), zone, result.editText());
  });
}

ExpressionPtr bindReformat(Call& call) {
  return call.strict(Type::string(), [pattern = Compiled(call, 1, TimePattern::legacy)](
                                         Arguments arguments, Value& result) {
    static const TimePattern usual = TimePattern::legacy(usualPattern);
    const std::optional<TimestampReading> reading = usual.read(arguments.text(0));
    if (!reading) return result.setNull();
    pattern(arguments)->print(reading->local, {}, result.editText());
  });
}

ExpressionPtr bindFromUnixTime(Call& call) {
  call.convert(0, Type::BigInt);
  const Compiled pattern(call, 1, TimePattern::legacy, usualPattern);
  return call.strict(
      Type::string(), [pattern, zone = call.zone()](Arguments arguments, Value& result) {
        pattern(arguments)->print(checkedMoment({arguments.integer(0)}), zone, result.editText());
      });
}

ExpressionPtr bindUnixTimestamp(Call& call) {
  const Compiled pattern(call, 1, TimePattern::legacy, usualPattern);
  return call.strict(
      Type::BigInt, [pattern, zone = call.zone()](Arguments arguments, Value& result) {
        const std::optional<TimestampReading> reading = pattern(arguments)->read(arguments.text(0));
        result.setInteger(reading ? instantOf(*reading, zone).seconds
                                  : std::numeric_limits<std::int64_t>::min());
      });
}

ExpressionPtr bindSecondsOfTime(Call& call) {
  call.convert(0, {Type::TimestampLtz, 9});
  return call.strict(Type::BigInt, [](Arguments arguments, Value& result) {
    result.setInteger(arguments[0].moment().seconds);
  });
}

void toDate(Arguments arguments, Value& result) {
  const std::optional<std::int64_t> days = readDate(trimmed(arguments.text(0)));
  if (!days) return result.setNull();
  result.setInteger(*days);
}

ExpressionPtr bindToDateByPattern(Call& call) {
  return call.strict(Type::Date, [pattern = Compiled(call, 1, TimePattern::legacy)](
                                     Arguments arguments, Value& result) {
    const std::optional<TimestampReading> reading = pattern(arguments)->read(arguments.text(0));
    if (!reading) return result.setNull();
    result.setInteger(dayOf(reading->local));
  });
}

/// Text that does not suit the pattern may still have the usual form.
std::optional<TimestampReading> readEither(Arguments arguments,
                                           const Compiled<TimePattern>& pattern) {
  if (arguments.size() > 1)
    if (const auto reading = pattern(arguments)->read(arguments.text(0))) return reading;
  return readUsual(arguments.text(0));
}

ExpressionPtr bindToTimestamp(Call& call) {
  return call.strict({Type::Timestamp, 3}, [pattern = Compiled(call, 1, TimePattern::modern)](
                                               Arguments arguments, Value& result) {
    const std::optional<TimestampReading> reading = readEither(arguments, pattern);
    if (!reading) return result.setNull();
    result.setMoment(truncated(reading->local, 3));
  });
}

ExpressionPtr bindInstantOfText(Call& call) {
  const Compiled pattern(call, 1, TimePattern::modern);
  return call.strict({Type::TimestampLtz, 3}, [pattern, named = zoneArgument(call, 2)](
                                                  Arguments arguments, Value& result) {
    const std::optional<TimestampReading> reading = readEither(arguments, pattern);
    const auto zone = named(arguments);
    if (!reading || !*zone) return result.setNull();
    result.setMoment(checkedMoment(truncated(instantOf(*reading, **zone), 3)));
  });
}

int checkedDigits(std::int64_t digits) {
  if (digits < 0 || digits > 9)
    throw Failure("the precision must be from 0, for seconds, to 9, for nanoseconds");
  return static_cast<int>(digits);
}

ExpressionPtr bindInstantOfCount(Call& call) {
  const Value* const given = call.constant(1);
  const int precision = given == nullptr ? 3 : std::max(3, failureAsMistake(call, [&] {
                                                          return checkedDigits(given->integer());
                                                        }));
  const bool isWhole = call.type(0).isInteger();
  if (!isWhole)
    call.arguments[0] =
        cast(call.arguments[0], {Type::Decimal, Type::decimalDigitsMax, 9}, call.site, true);
  return call.strict({Type::TimestampLtz, precision}, [=](Arguments arguments, Value& result) {
    const int digits = checkedDigits(arguments.integerOr(1, 3));
    const Int128 nanoseconds = isWhole ? arguments.integer(0) * powersOfTen[9 - digits]
                                       : arguments[0].decimal() / powersOfTen[digits];
    const Moment instant = Moment::ofNanoseconds(nanoseconds);
    if (!fitsDigits(nanoseconds, 21) || !isInCalendar(dayOf(instant))) return result.setNull();
    result.setMoment(truncated(instant, precision));
  });
}

ExpressionPtr bindConvertZone(Call& call) {
  return call.strict(
      Type::string(),
      [source = zoneArgument(call, 1), target = zoneArgument(call, 2),
       usual = TimePattern::legacy(usualPattern)](Arguments arguments, Value& result) {
        const std::optional<TimestampReading> reading = usual.read(arguments.text(0));
        const auto from = source(arguments), to = target(arguments);
        if (!reading || !*from || !*to) return result.setNull();
        usual.print(instantOf(*reading, **from), **to, result.editText());
      });
}

}  // namespace

FunctionTable timeTextFunctions() {
  static constexpr Function table[] = {
      {"DATE_FORMAT", "TIMESTAMP|DATE|TIME, STRING", bindDateFormat},
      {"DATE_FORMAT", "STRING, STRING", bindReformat},
      {"FROM_UNIXTIME", "NUMBER [, STRING]", bindFromUnixTime},
      {"UNIX_TIMESTAMP", "",
       [](Call& call) { return call.nested(call.name, {call.nested("NOW", {})}); }},
      {"UNIX_TIMESTAMP", "STRING [, STRING]", bindUnixTimestamp},
      {"UNIX_TIMESTAMP", "TIMESTAMP|DATE", bindSecondsOfTime},
      {"TO_DATE", "STRING", Type::Date, toDate},
      {"TO_DATE", "STRING, STRING", bindToDateByPattern},
      {"TO_TIMESTAMP", "STRING [, STRING]", bindToTimestamp},
      {"TO_TIMESTAMP_LTZ", "NUMBER [, INT]", bindInstantOfCount},
      {"TO_TIMESTAMP_LTZ", "STRING [, STRING [, STRING]]", bindInstantOfText},
      {"CONVERT_TZ", "STRING, STRING, STRING", bindConvertZone},
  };
  return table;
}

}  // namespace weir::sql
