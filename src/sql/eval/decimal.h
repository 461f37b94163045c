#pragma once

// Arithmetic on decimals without their points. All rounding is half away from zero.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "sql/values/value.h"

namespace weir::sql {

inline constexpr std::array<Int128, 39> powersOfTen = [] {
  std::array<Int128, 39> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

inline bool fitsDigits(Int128 value, int digits) {
  return value < powersOfTen[digits] && value > -powersOfTen[digits];
}

inline bool fitsWord(Int128 value) { return value == static_cast<std::int64_t>(value); }

/// Rounded toward zero. Dividing 128 bits takes many times as long as dividing 64.
inline Int128 truncatedQuotient(Int128 dividend, Int128 divisor) {
  if (divisor > 0 && fitsWord(dividend) && fitsWord(divisor))
    return static_cast<std::int64_t>(dividend) / static_cast<std::int64_t>(divisor);
  return dividend / divisor;
}

// Each of these is empty if its result has more than 38 digits.

/// `value` times 10^`shift`, which may be negative.
std::optional<Int128> shifted(Int128 value, int shift);
/// `a` times `b`, without its last `dropped` digits.
std::optional<Int128> scaledProduct(Int128 a, Int128 b, int dropped);
/// The sum of both, each with so many zeros added, without its last `dropped` digits.
std::optional<Int128> scaledSum(Int128 a, int zerosOfA, Int128 b, int zerosOfB, int dropped);
/// `dividend` times 10^`shift`, over `divisor`. It is also empty if that is zero.
std::optional<Int128> scaledQuotient(Int128 dividend, Int128 divisor, int shift);

/// What is left of `a` over `b`, each with so many zeros added. One of them has none added.
Int128 scaledRemainder(Int128 a, int zerosOfA, Int128 b, int zerosOfB);

/// The nearest double.
double decimalToDouble(Int128 value, int scale);

/// Why a value cannot be converted.
enum class Fault : std::uint8_t { None, Malformed, Overflow };

/// Reads a number that may have a sign, a point and an exponent, and rounds it to `scale` places.
Fault readDecimal(std::string_view text, int scale, Int128& value);

}  // namespace weir::sql
