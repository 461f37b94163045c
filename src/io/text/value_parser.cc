#include "io/text/value_parser.h"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <limits>

#include "io/text/ascii.h"
#include "weir/core/error.h"

namespace weir {
namespace {

using Kind = Schema::Kind;

// The member may be an enum or another type of the same width, so it is written as bytes.
template <class Integer>
void storeAs(WideInteger number, void* value) {
  const auto narrow = static_cast<Integer>(number);
  std::memcpy(value, &narrow, sizeof narrow);
}

Outcome parseBool(std::string_view text, bool& value) {
  const auto is = [&](std::string_view word) { return equalIgnoringCase(text, word); };
  const bool yes = is("true") || is("1") || is("t") || is("yes") || is("y");
  if (!yes && !is("false") && !is("0") && !is("f") && !is("no") && !is("n")) {
    return Problem{"is not true, false, yes, no, 1 or 0"};
  }
  value = yes;
  return {};
}

Outcome parseInteger(std::string_view text, Notation notation, const Schema& schema, void* value) {
  std::string plain;
  if (Outcome problem = toPlainNumber(text, notation, plain)) return problem;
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
Outcome parseFloat(std::string_view text, Notation notation, Float& value) {
  std::string plain;
  if (Outcome problem = toPlainNumber(text, notation, plain)) {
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

}  // namespace

Outcome storeInteger(WideInteger number, const Schema& schema, void* value) {
  const bool isSigned = schema.kind == Kind::Signed;
  const WideInteger greatest = (WideInteger{1} << (8 * schema.size - (isSigned ? 1 : 0))) - 1;
  const WideInteger least = isSigned ? -greatest - 1 : 0;
  if (number < least || number > greatest) {
    return Problem{"is outside the member's range, " +
                   std::to_string(static_cast<std::int64_t>(least)) + " to " +
                   std::to_string(static_cast<std::uint64_t>(greatest))};
  }
  if (schema.size == 1) storeAs<std::uint8_t>(number, value);
  if (schema.size == 2) storeAs<std::uint16_t>(number, value);
  if (schema.size == 4) storeAs<std::uint32_t>(number, value);
  if (schema.size == 8) storeAs<std::uint64_t>(number, value);
  return {};
}

ValueParser::ValueParser(const ValueRules& rules)
    : notation_(rules.notation), missing_(rules.missing), times_(rules.time) {}

bool ValueParser::isMissing(std::string_view text) const {
  return text.empty() || std::find(missing_.begin(), missing_.end(), text) != missing_.end();
}

Outcome ValueParser::parse(std::string_view text, const Schema& schema, void* value) const {
  const bool optional = schema.kind == Kind::Optional;
  const Schema& scalar = optional ? *schema.element : schema;
  if (scalar.kind != Kind::String) text = trimBlanks(text);
  if (schema.kind != Kind::String && isMissing(text)) {
    if (!optional)
      return Problem{"is a missing value: make the member a std::optional to allow it"};
    schema.sequence.resize(value, 0);
    return {};
  }
  return parsePresent(text, scalar, optional ? schema.sequence.resize(value, 1) : value);
}

Outcome ValueParser::parsePresent(std::string_view text, const Schema& schema, void* value) const {
  switch (schema.kind) {
    case Kind::Bool:
      return parseBool(text, *static_cast<bool*>(value));
    case Kind::Signed:
    case Kind::Unsigned:
      return parseInteger(text, notation_, schema, value);
    case Kind::Float:
      return schema.size == sizeof(float)
                 ? parseFloat(text, notation_, *static_cast<float*>(value))
                 : parseFloat(text, notation_, *static_cast<double*>(value));
    case Kind::String:
      static_cast<std::string*>(value)->assign(text);
      return {};
    case Kind::Time:
      return times_.parse(text, *static_cast<Timestamp*>(value));
    default:
      throw UsageError("only a bool, number, string or time can be read from one text");
  }
}

}  // namespace weir
