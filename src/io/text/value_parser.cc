#include "io/text/value_parser.h"

#include <algorithm>
#include <charconv>
#include <limits>

#include "io/schema_access.h"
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

Outcome parseInteger(std::string_view text, ColumnReading& reading, const Schema& schema,
                     void* value) {
  std::string plain;
  if (Outcome problem = readAmount(text, reading, plain)) return problem;
  const ScaledNumber number = scaleNumber(plain, 0);
  if (!number.exact) return Problem{"is not a whole number"};
  return storeInteger(number.value, schema, value);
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
Outcome parseFloat(std::string_view text, ColumnReading& reading, Float& value) {
  std::string plain;
  if (Outcome problem = readAmount(text, reading, plain)) {
    return parseNonFinite(text, value) ? Outcome() : problem;
  }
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

/// Whether a member that is not optional has a value that is spelled like a missing one.
bool takesAsItIs(std::string_view text, const Schema& schema, void* value) {
  if (schema.kind == Kind::Enum) return detail::storeEnumerator(text, schema, value);
  return schema.kind == Kind::String || (schema.kind == Kind::Bytes && text.empty());
}

}  // namespace

bool hasReading(const Schema& schema) {
  const Kind kind = schema.kind == Kind::Optional ? schema.element->kind : schema.kind;
  return kind == Kind::Signed || kind == Kind::Unsigned || kind == Kind::Float ||
         kind == Kind::Time;
}

Outcome storeInteger(WideInteger number, const Schema& schema, void* value) {
  const bool isSigned = schema.kind == Kind::Signed;
  const WideInteger greatest = (WideInteger{1} << (8 * schema.size - (isSigned ? 1 : 0))) - 1;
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
    : notation_(rules.notation), missing_(rules.missing), times_(rules.time) {}

bool ValueParser::isMissing(std::string_view text) const {
  return text.empty() || std::find(missing_.begin(), missing_.end(), text) != missing_.end();
}

void ValueParser::survey(std::string_view text, const Schema& schema,
                         ColumnReading& reading) const {
  const Schema& scalar = schema.kind == Kind::Optional ? *schema.element : schema;
  text = trimBlanks(text);
  const bool showsNothing =
      scalar.kind == Kind::Time ? isIsoDate(text) : std::ranges::all_of(text, isDigit);
  if (showsNothing || !hasReading(scalar) || isMissing(text)) return;
  ValueContext context{.reading = reading};
  if (!isKnown(reading.notation)) context.reading.notation = Notation::Unknown;
  Timestamp time;
  std::string plain;
  if (scalar.kind == Kind::Time ? times_.parse(text, time, context)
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
  if (isMissing(text) && !takesAsItIs(text, schema, value)) {
    if (!optional)
      return Problem{
          "is a missing value: make its type optional to allow it, or set badRows to skip"};
    schema.sequence.resize(value, 0);
    return {};
  }
  return parsePresent(text, scalar, optional ? schema.sequence.resize(value, 1) : value, context);
}

Outcome ValueParser::parsePresent(std::string_view text, const Schema& schema, void* value,
                                  ValueContext& context) const {
  switch (schema.kind) {
    case Kind::Bool:
      return parseBool(text, *static_cast<bool*>(value));
    case Kind::Signed:
    case Kind::Unsigned:
      return parseInteger(text, context.reading, schema, value);
    case Kind::Float:
      return schema.size == sizeof(float)
                 ? parseFloat(text, context.reading, *static_cast<float*>(value))
                 : parseFloat(text, context.reading, *static_cast<double*>(value));
    case Kind::String:
      static_cast<std::string*>(value)->assign(text);
      if (schema.unicode) mendUtf8(*static_cast<std::string*>(value));
      return {};
    case Kind::Bytes:
      if (parseHex(text, *static_cast<std::string*>(value))) return {};
      return Problem{"is not pairs of hexadecimal digits"};
    case Kind::Enum:
      if (detail::storeEnumerator(text, schema, value)) return {};
      return Problem{"is not one of " + detail::enumeratorsOf(schema)};
    case Kind::Time: {
      Timestamp time;
      Outcome problem = times_.parse(text, time, context);
      if (!problem) detail::storeTime(time, schema, value);
      return problem;
    }
    default:
      throw UsageError("only a value without parts can be read from one text");
  }
}

}  // namespace weir
