// The constants of numbers' and times' literals.

#include <algorithm>
#include <cmath>

#include "io/text/ascii.h"
#include "sql/functions/call.h"
#include "sql/functions/casts/scalar_reading.h"
#include "sql/functions/characters.h"

namespace weir::sql {
namespace {

int digitsAfterPoint(std::string_view text) {
  const std::size_t point = text.find('.');
  if (point == std::string_view::npos) return 0;
  text.remove_prefix(point + 1);
  return static_cast<int>(consumeWhile(text, isDigit).size());
}

}  // namespace

ExpressionPtr timeLiteral(Type::Kind kind, std::string_view text, const Span& span) {
  text = trimmed(text);
  const Type type(kind, kind == Type::Date ? 0 : std::min(digitsAfterPoint(text), 9));
  const std::optional<TimestampReading> reading = readTimestamp(text);
  std::string_view example = "TIMESTAMP '2024-02-29 23:59:59.999'";
  if (kind == Type::Date) {
    if (reading && text.size() <= 10)
      return constantOf(Value::ofInteger(*readDate(text)), type, span);
    example = "DATE '2024-02-29'";
  } else if (kind == Type::Time) {
    if (const auto time = readTime(text)) return constantOf(Value::ofInteger(*time), type, span);
    example = "TIME '23:59:59'";
  } else if (reading && !reading->offset) {
    return constantOf(Value::ofMoment(reading->local), type, span);
  }
  throw Mistake(span, excerpt(text) + " is no " + std::string(example.substr(0, example.find(' '))),
                "write it like " + std::string(example));
}

ExpressionPtr numberLiteral(std::string_view text, const Span& span) {
  if (text.find_first_of("eE") != std::string_view::npos) {
    double real = 0;
    if (!readReal(text, real) || std::isinf(real))
      throw Mistake(span, excerpt(text) + " is no DOUBLE");
    return constantOf(Value::ofReal(real), Type::Double, span);
  }
  const int scale = digitsAfterPoint(text);
  Int128 scaled = 0;
  if (scale > Type::decimalDigitsMax || readDecimal(text, scale, scaled) != Fault::None) {
    throw Mistake(span, excerpt(text) + " is no number of at most 38 digits",
                  "an exponent, as in 1.5E0, makes it a DOUBLE");
  }
  if (scale == 0 && fitsWord(scaled)) {
    const auto whole = static_cast<std::int64_t>(scaled);
    return constantOf(Value::ofInteger(whole), fitsBits(whole, 32) ? Type::Int : Type::BigInt,
                      span);
  }
  const auto digits =
      std::min<std::ptrdiff_t>(std::ranges::count_if(text, isDigit), Type::decimalDigitsMax);
  return constantOf(Value::ofDecimal(scaled), {Type::Decimal, static_cast<int>(digits), scale},
                    span);
}

}  // namespace weir::sql
