#include "io/text/value_parser.h"

#include <algorithm>
#include <charconv>
#include <limits>

#include "io/schema_access.h"
#include "io/text/base64.h"
#include "io/text/hex.h"
#include "io/text/money.h"
#include "io/text/utf8.h"
#include "weir/core/error.h"

namespace weir {
namespace {

using Kind = Schema::Kind;

Outcome parseBool(std::string_view text, bool& value) {
  const auto is = [&](std::string_view word) { return equalIgnoringCase(text, word); };
  const bool yes = is("true") || is("1") || is("t") || is("yes") || is("y");
  if (!yes && !is("false") && !is("0") && !is("f") && !is("no") && !is("n")) {
    return Problem{"is not true, false, yes, no, 1 or 0"};
  }
  value = yes;
  return {};
}

template <class Float>
bool parseNonFinite(std::string_view text, Float& value) {
  const bool negative = consume(text, "-");
  if (!negative) consume(text, "+");
  if (equalIgnoringCase(text, "nan")) {
    value = std::numeric_limits<Float>::quiet_NaN();
  } else if (equalIgnoringCase(text, "inf") || equalIgnoringCase(text, "infinity")) {
    value = std::numeric_limits<Float>::infinity();
  } else {
    return false;
  }
  if (negative) value = -value;
  return true;
}

template <class Float>
Outcome parseFloat(const std::string& plain, Float& value) {
  if (std::from_chars(plain.data(), plain.data() + plain.size(), value).ec == std::errc())
    return {};
  if (scaleNumber(plain, 0).value != 0) {
    return Problem{sizeof value == sizeof(float) ? "is too large for a float"
                                                 : "is too large for a double"};
  }
  // from_chars also refuses a number that rounds to zero.
  value = plain.starts_with('-') ? -Float{0} : Float{0};
  return {};
}

Outcome storeDecimal(std::string_view plain, const Schema& schema, void* value) {
  const std::optional<WideInteger> number = toDecimal(plain, schema.precision, schema.scale);
  if (!number) {
    return Problem{"overflows a decimal with " + std::to_string(schema.precision - schema.scale) +
                   " digits before its point"};
  }
  std::memcpy(value, &*number, sizeof *number);
  return {};
}

/// Of a date, a time of day, or a timestamp. With `truncates`, it drops digits that have no room.
Outcome storeTemporal(WideInteger nanoseconds, bool truncates, const Schema& schema, void* value) {
  using detail::secondsPerDay, detail::ticksPerSecond;
  constexpr WideInteger day = WideInteger{secondsPerDay} * ticksPerSecond;
  const bool isDate = schema.kind == Kind::Date;
  const WideInteger unit = isDate ? day : widePowerOfTen(9 - schema.precision);
  const WideInteger rest = unit == 1 ? 0 : (nanoseconds % unit + unit) % unit;
  if (rest != 0 && isDate) return Problem{"has a time of day, which a date has no room for"};
  if (rest != 0 && !truncates) {
    return Problem{"has more than the " + std::to_string(schema.precision) +
                   " digits that the column keeps of a second's fraction"};
  }
  nanoseconds -= rest;
  if (!isDate && !schema.anyYear) {
    Timestamp time;
    Outcome problem = fromNanoseconds(nanoseconds, time);
    if (!problem) detail::storeTime(time, schema, value);
    return problem;
  }
  constexpr WideInteger first = -719'528 * day, end = 2'932'897 * day;
  if (nanoseconds < first || nanoseconds >= end) return Problem{"is outside the years 0 to 9999"};
  if (isDate) {
    detail::storeBits(static_cast<std::uint64_t>(nanoseconds / day), value, schema.size);
  } else {
    const WideInteger sinceFirst = nanoseconds - first;
    detail::storeSplit(
        {static_cast<std::int64_t>(sinceFirst / ticksPerSecond + first / ticksPerSecond),
         static_cast<std::uint32_t>(sinceFirst % ticksPerSecond), 0},
        value);
  }
  return {};
}

/// Whether it is read as a date, with or without a time of day.
bool hasDate(const Schema& schema) {
  return detail::isTimestamp(schema) || schema.kind == Kind::Date;
}

/// Whether a member that is not optional has a value that is spelled like a missing one.
bool takesAsItIs(std::string_view text, const Schema& schema, void* value) {
  if (schema.kind == Kind::Enum) return detail::storeEnumerator(text, schema, value);
  return schema.kind == Kind::String || (schema.kind == Kind::Bytes && text.empty());
}

}  // namespace

bool hasReading(const Schema& schema) {
  const Schema& content = detail::contentOf(schema);
  const Kind kind = content.kind;
  return kind == Kind::Signed || kind == Kind::Unsigned || kind == Kind::Float ||
         kind == Kind::Decimal || hasDate(content);
}

std::string parseLoneValue(std::string_view text, const Schema& schema, void* value) {
  ValueContext context{.alone = true};
  const Outcome problem = ValueParser({.missing = {}}).parsePresent(text, schema, value, context);
  return problem ? excerpt(text) + ' ' + problem->reason : std::string();
}

Outcome storeInteger(WideInteger number, const Schema& schema, void* value) {
  const bool isSigned = schema.kind == Kind::Signed;
  const std::size_t bits = schema.bits != 0 ? schema.bits : 8 * schema.size;
  const WideInteger greatest = (WideInteger{1} << (bits - (isSigned ? 1 : 0))) - 1;
  const WideInteger least = isSigned ? -greatest - 1 : 0;
  if (number < least || number > greatest) {
    return Problem{"is outside the member's range, " +
                   std::to_string(static_cast<std::int64_t>(least)) + " to " +
                   std::to_string(static_cast<std::uint64_t>(greatest))};
  }
  detail::storeBits(static_cast<std::uint64_t>(number), value, schema.size);
  return {};
}

ValueParser::ValueParser(const ValueRules& rules)
    : declared_(rules.declared),
      plainNumbers_(rules.declared && !rules.hasDecimalMark),
      isoTimes_(rules.declared && rules.time.format.empty() && !rules.time.year &&
                rules.time.dateOrder == DateOrder::Unknown &&
                rules.time.epochUnit == EpochUnit::Detect),
      notation_(rules.notation),
      missing_(rules.missing),
      times_(rules.time) {}

bool ValueParser::isMissing(std::string_view text) const {
  return text.empty() || std::find(missing_.begin(), missing_.end(), text) != missing_.end();
}

bool ValueParser::isMissing(std::string_view text, const Schema& content) const {
  const Kind kind = content.kind;
  if (declared_ && kind == Kind::List && text.empty()) return false;
  if (declared_ && (kind == Kind::String || kind == Kind::Bytes))
    return std::find(missing_.begin(), missing_.end(), text) != missing_.end();
  return content.takesWords ? text.empty() : isMissing(text);
}

void ValueParser::survey(std::string_view text, const Schema& schema,
                         ColumnReading& reading) const {
  const Schema& scalar = detail::contentOf(schema);
  text = trimBlanks(text);
  const bool showsNothing = hasDate(scalar) ? isIsoDate(text) : std::ranges::all_of(text, isDigit);
  if (showsNothing || !hasReading(scalar) || isMissing(text)) return;
  ValueContext context{.reading = reading};
  if (!isKnown(reading.notation)) context.reading.notation = Notation::Unknown;
  Timestamp time;
  std::string plain;
  if (hasDate(scalar) ? times_.parse(text, time, context)
                      : readAmount(text, context.reading, plain)) {
    return;
  }
  if (!isKnown(context.reading.notation)) context.reading.notation = reading.notation;
  reading = context.reading;
}

Outcome ValueParser::parse(std::string_view text, const Schema& schema, void* value,
                           ValueContext& context) const {
  const bool optional = schema.kind == Kind::Optional;
  const Schema& scalar = optional ? *schema.element : schema;
  if (scalar.kind != Kind::String) text = trimBlanks(text);
  if (isMissing(text, scalar) && !takesAsItIs(text, schema, value)) {
    if (!optional)
      return Problem{
          "is a missing value: make its type optional to allow it, or set badRows to skip"};
    schema.sequence.resize(value, 0);
    return {};
  }
  return parsePresent(text, scalar, optional ? detail::makePresent(schema.sequence, value) : value,
                      context);
}

Outcome ValueParser::readPlain(std::string_view text, ColumnReading& reading,
                               std::string& plain) const {
  if (!plainNumbers_) return readAmount(text, reading, plain);
  if (text.find_first_not_of("0123456789+-.eE") != std::string_view::npos ||
      toPlainNumber(text, Notation::Point, plain)) {
    const bool isMissingWord = std::ranges::count(defaultMissingWords(), text) > 0;
    if (isMissingWord) return Problem{"is not a number, nor one of the words for a missing value"};
    ColumnReading open;
    if (readAmount(text, open, plain)) return Problem{"is not a number"};
    return Problem{"is not a plain number: with the option decimalMark it may have other marks"};
  }
  return {};
}

Outcome ValueParser::parseNumber(std::string_view text, const Schema& schema, void* value,
                                 ColumnReading& reading) const {
  std::string plain;
  Outcome problem = readPlain(text, reading, plain);
  if (schema.kind == Kind::Float) {
    const auto parseInto = [&](auto& number) {
      if (!problem) return parseFloat(plain, number);
      return parseNonFinite(text, number) ? Outcome() : problem;
    };
    return schema.size == sizeof(float) ? parseInto(*static_cast<float*>(value))
                                        : parseInto(*static_cast<double*>(value));
  }
  if (problem) return problem;
  if (schema.kind == Kind::Decimal) return storeDecimal(plain, schema, value);
  const ScaledNumber number = scaleNumber(plain, 0);
  if (!number.exact || (plainNumbers_ && text.find_first_of(".eE") != std::string_view::npos))
    return Problem{"is not a whole number"};
  return storeInteger(number.value, schema, value);
}

Outcome ValueParser::parseTemporal(std::string_view text, const Schema& schema, void* value,
                                   ValueContext& context) const {
  WideInteger nanoseconds = 0;
  if (schema.kind == Kind::TimeOfDay) {
    Duration sinceMidnight{};
    if (Outcome problem = parseTimeOfDay(text, sinceMidnight)) return problem;
    nanoseconds = sinceMidnight.count();
  } else if (isoTimes_ && !isIsoDate(text)) {
    const std::string example =
        schema.kind == Kind::Date ? "date such as 2024-02-29" : "time such as 2024-02-29 23:59:59";
    return Problem{"is not a " + example +
                   ": timeFormat, dateOrder or epochUnit describes another spelling"};
  } else if (Outcome problem =
                 times_.parseWide(text, schema.kind != Kind::Time, nanoseconds, context)) {
    return problem;
  }
  if (context.isShifted && schema.kind != Kind::Time && !declared_)
    return Problem{"has an offset from UTC, which a time with no zone has no room for"};
  return storeTemporal(nanoseconds, declared_, schema, value);
}

Outcome ValueParser::parsePresent(std::string_view text, const Schema& schema, void* value,
                                  ValueContext& context) const {
  switch (schema.kind) {
    case Kind::Bool:
      return parseBool(text, *static_cast<bool*>(value));
    case Kind::Signed:
    case Kind::Unsigned:
    case Kind::Float:
    case Kind::Decimal:
      return parseNumber(text, schema, value, context.reading);
    case Kind::String:
      static_cast<std::string*>(value)->assign(text);
      if (schema.unicode) mendUtf8(*static_cast<std::string*>(value));
      return {};
    case Kind::Bytes:
      if ((schema.base64 ? parseBase64 : parseHex)(text, *static_cast<std::string*>(value)))
        return {};
      return Problem{schema.base64 ? "is not base64" : "is not pairs of hexadecimal digits"};
    case Kind::Enum:
      if (detail::storeEnumerator(text, schema, value)) return {};
      return Problem{"is not one of " + detail::enumeratorsOf(schema)};
    case Kind::Time:
    case Kind::LocalTime:
    case Kind::Date:
    case Kind::TimeOfDay:
      return parseTemporal(text, schema, value, context);
    default:
      throw UsageError("only a value without parts can be read from one text");
  }
}

}  // namespace weir
