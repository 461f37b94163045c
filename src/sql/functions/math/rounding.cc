// ROUND, TRUNCATE, FLOOR, CEIL and SIGN of numbers.

#include <algorithm>
#include <cmath>

#include "sql/functions/casts/number_cast.h"
#include "sql/functions/tables.h"

namespace weir::sql {
namespace {

enum class Rounding : std::uint8_t { Nearest, TowardZero, Down, Up };

/// `value` without its last `digits` digits, of which there is one at least.
Int128 dropDigits(Int128 value, int digits, Rounding rounding) {
  if (rounding == Rounding::Nearest) return *shifted(value, -digits);
  if (digits > Type::decimalDigitsMax) return 0;
  const Int128 kept = truncatedQuotient(value, powersOfTen[digits]);
  const Int128 rest = value - kept * powersOfTen[digits];
  return kept + (rounding == Rounding::Up && rest > 0) - (rounding == Rounding::Down && rest < 0);
}

/// It rounds the shortest decimal spelling of the number, as CAST to DECIMAL does.
double roundReal(double real, int places, Rounding rounding) {
  if (rounding == Rounding::Down) return std::floor(real);
  if (rounding == Rounding::Up) return std::ceil(real);
  if (rounding == Rounding::Nearest && places >= 0 && places <= 15) {
    // Away from a tie, the error of this product cannot change the result.
    const auto unit = static_cast<double>(static_cast<std::int64_t>(powersOfTen[places]));
    const double scaled = real * unit, whole = std::round(scaled);
    if (std::abs(scaled) < 1e11 && std::abs(scaled - whole) < 0.499) return whole / unit + 0.0;
  }
  Int128 digits = 0;
  if (realToDecimal(real, places, digits) != Fault::None) return real;
  const auto rounded = [&] {
    if (places >= 0 && places <= Type::decimalDigitsMax) return decimalToDouble(digits, places);
    return static_cast<double>(static_cast<long double>(digits) * std::pow(10.0L, -places));
  };
  if (rounding == Rounding::TowardZero && std::abs(rounded()) > std::abs(real))
    digits -= digits < 0 ? -1 : 1;
  return rounded();
}

/// No number has digits beyond these places.
int clampedPlaces(std::int64_t places) {
  return static_cast<int>(std::clamp<std::int64_t>(places, -400, 400));
}

Type roundedType(const Call& call, Rounding rounding) {
  const Type& type = call.type(0);
  const Value* const given = call.constant(1);
  if (!type.is(Type::Decimal) || (call.size() > 1 && given == nullptr)) return type;
  if (rounding == Rounding::Down || rounding == Rounding::Up)
    return {Type::Decimal, type.precision};
  const int places = given != nullptr ? clampedPlaces(given->integer()) : 0;
  if (places >= type.scale) return type;
  const int scale = std::max(places, 0);
  return {Type::Decimal, std::min(type.precision - type.scale + scale + 1, Type::decimalDigitsMax),
          scale};
}

void roundExact(Int128 value, int scale, int places, Rounding rounding, const Type& type,
                Value& result) {
  const std::optional<Int128> rounded =
      places >= scale ? value
                      : shifted(dropDigits(value, scale - places, rounding), type.scale - places);
  if (rounded && type.is(Type::Decimal) && fitsDigits(*rounded, type.precision))
    return result.setDecimal(*rounded);
  if (!rounded || !type.isInteger() || !fitsWord(*rounded) ||
      !fitsBits(static_cast<std::int64_t>(*rounded), type.bits()))
    overflow(type.text());
  result.setInteger(static_cast<std::int64_t>(*rounded));
}

ExpressionPtr bindRounding(Call& call, Rounding rounding) {
  const Type type = roundedType(call, rounding);
  return call.strict(type, [=, scale = call.type(0).scale](Arguments arguments, Value& result) {
    const Value& value = arguments[0];
    const int places = clampedPlaces(arguments.integerOr(1, 0));
    if (type.is(Type::Double)) {
      result.setReal(roundReal(value.real(), places, rounding));
    } else if (type.is(Type::Float)) {
      result.setSingle(static_cast<float>(roundReal(value.single(), places, rounding)));
    } else {
      roundExact(type.isInteger() ? value.integer() : value.decimal(), scale, places, rounding,
                 type, result);
    }
  });
}

template <class Number>
Number signOf(Number number) {
  return number > 0 ? 1 : number < 0 ? -1 : number;
}

ExpressionPtr bindSign(Call& call) {
  Type type = call.type(0);
  if (type.is(Type::Decimal) && type.scale == type.precision) {
    type.precision = std::min(type.precision + 1, Type::decimalDigitsMax);
    type.scale = type.precision - 1;
  }
  return call.strict(type, [type](Arguments arguments, Value& result) {
    const Value& value = arguments[0];
    if (type.isInteger()) return result.setInteger(signOf(value.integer()));
    if (type.is(Type::Float)) return result.setSingle(signOf(value.single()));
    if (type.is(Type::Double)) return result.setReal(signOf(value.real()));
    result.setDecimal(signOf(value.decimal()) * powersOfTen[type.scale]);
  });
}

}  // namespace

FunctionTable roundingFunctions() {
  static constexpr Function table[] = {
      {"ROUND", "NUMBER [, INT]", [](Call& call) { return bindRounding(call, Rounding::Nearest); }},
      {"TRUNCATE|TRUNC", "NUMBER [, INT]",
       [](Call& call) { return bindRounding(call, Rounding::TowardZero); }},
      {"FLOOR", "NUMBER", [](Call& call) { return bindRounding(call, Rounding::Down); }},
      {"CEIL|CEILING", "NUMBER", [](Call& call) { return bindRounding(call, Rounding::Up); }},
      {"SIGN", "NUMBER", bindSign},
  };
  return table;
}

}  // namespace weir::sql
