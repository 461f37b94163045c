#pragma once

// Numbers as people write them: with either decimal mark, grouped digits and exponents.

#include <optional>
#include <string>
#include <string_view>

#include "io/text/problem.h"

namespace weir {

/// What is known of a file's decimal mark. Where it is not known, each number is read the only way
/// it can be, and one that has two readings is ambiguous.
enum class Notation {
  Point,
  Comma,
  LikelyPoint,  ///< 1.234 has a fraction; 1,234 is ambiguous.
  Unknown,      ///< Both are ambiguous.
};

/// `Point` or `Comma` if `text` is a number in that notation alone.
std::optional<Notation> notationShownBy(std::string_view text);

/// Stores `text` in `plain` as `std::from_chars` wants it: `[-]digits[.digits][e[sign]digits]`.
Outcome toPlainNumber(std::string_view text, Notation notation, std::string& plain);

using WideInteger = __int128;

struct ScaledNumber {
  /// Rounded toward zero. A magnitude beyond 10^30 is held there.
  WideInteger value = 0;
  bool exact = true;
};

/// A plain number times 10^`power`, worked out without floating point.
ScaledNumber scaleNumber(std::string_view plain, int power);

}  // namespace weir
