#pragma once

// Numbers as people write them: with either decimal mark, grouped digits and exponents.

#include <optional>
#include <string>
#include <string_view>

#include "io/text/problem.h"
#include "weir/io/read_options.h"

namespace weir {

/// What is known of a column's decimal mark. Where it is not known, a number that has two readings
/// is ambiguous.
enum class Notation {
  Point,
  Comma,
  LikelyPoint,  ///< 1.234 has a fraction; 1,234 is ambiguous.
  Unknown,      ///< Both are ambiguous.
};

constexpr bool isKnown(Notation notation) {
  return notation == Notation::Point || notation == Notation::Comma;
}

/// `otherwise` for `Detect`.
constexpr Notation notationOf(DecimalMark mark, Notation otherwise = Notation::LikelyPoint) {
  if (mark == DecimalMark::Detect) return otherwise;
  return mark == DecimalMark::Point ? Notation::Point : Notation::Comma;
}

/// Stores `text` in `plain` as `std::from_chars` wants it: `[-]digits[.digits][e[sign]digits]`.
/// `notation` becomes known if the number shows it.
Outcome readNumber(std::string_view text, Notation& notation, std::string& plain);

inline Outcome toPlainNumber(std::string_view text, Notation notation, std::string& plain) {
  return readNumber(text, notation, plain);
}

using WideInteger = __int128;

struct ScaledNumber {
  /// Rounded toward zero. A magnitude beyond 10^30 is held there.
  WideInteger value = 0;
  bool exact = true;
};

/// A plain number times 10^`power`, worked out without floating point.
ScaledNumber scaleNumber(std::string_view plain, int power);

/// A plain number times 10^`scale`, rounded half away from zero. Empty if that has more than
/// `precision` digits, which is at most 38.
std::optional<WideInteger> toDecimal(std::string_view plain, int precision, int scale);

constexpr WideInteger widePowerOfTen(int exponent) {
  WideInteger power = 1;
  while (exponent-- > 0) power *= 10;
  return power;
}

}  // namespace weir
