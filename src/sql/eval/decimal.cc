#include "sql/eval/decimal.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "io/text/ascii.h"
#include "io/text/numbers.h"
#include "weir/core/decimal.h"

namespace weir::sql {
namespace {

using Magnitude = __uint128_t;

constexpr int digitsMax = 38;
/// The greatest power of ten that one word holds.
constexpr int wordDigits = 19;

Magnitude magnitudeOf(Int128 value) {
  return value < 0 ? -static_cast<Magnitude>(value) : static_cast<Magnitude>(value);
}

/// A magnitude of 256 bits, which holds the product of any two decimals.
struct WideMagnitude {
  static WideMagnitude product(Magnitude a, Magnitude b) {
    const auto lowOf = [](Magnitude x) { return Magnitude{static_cast<std::uint64_t>(x)}; };
    WideMagnitude result{(a >> 64) * (b >> 64), lowOf(a) * lowOf(b)};
    for (const Magnitude middle : {(a >> 64) * lowOf(b), lowOf(a) * (b >> 64)})
      result.add({middle >> 64, middle << 64});
    return result;
  }

  void add(WideMagnitude other) {
    low += other.low;
    high += other.high + (low < other.low);
  }
  void subtract(WideMagnitude other) {
    high -= other.high + (low < other.low);
    low -= other.low;
  }

  /// False if it overflows.
  bool addZeros(int zeros) {
    for (; zeros > 0; zeros -= digitsMax) {
      const Magnitude factor = powersOfTen[std::min(zeros, digitsMax)];
      Magnitude upper = 0;
      if (__builtin_mul_overflow(high, factor, &upper)) return false;
      *this = product(low, factor);
      if (__builtin_add_overflow(high, upper, &high)) return false;
    }
    return true;
  }

  /// Returns the remainder. The divisor is at most 2^127.
  Magnitude divide(Magnitude divisor) {
    Magnitude rest = high % divisor, quotient = 0;
    high /= divisor;
    if (rest == 0) {
      quotient = low / divisor;
      rest = low - quotient * divisor;
    } else {
      // The remainder and the bits that are brought down must fit 128 bits together.
      const int step = divisor >> 64 == 0 ? 64 : divisor >> 112 == 0 ? 16 : 1;
      for (int shift = 128 - step; shift >= 0; shift -= step) {
        rest = rest << step | (low >> shift & ((Magnitude{1} << step) - 1));
        const Magnitude digit = step == 1 ? Magnitude{rest >= divisor} : rest / divisor;
        quotient = quotient << step | digit;
        rest -= digit * divisor;
      }
    }
    low = quotient;
    return rest;
  }

  std::optional<Int128> rounded(int dropped, bool negative) {
    for (; dropped > wordDigits; dropped -= wordDigits) divide(powersOfTen[wordDigits]);
    if (dropped > 0 && divide(powersOfTen[dropped]) >= Magnitude(powersOfTen[dropped] / 2))
      add({0, 1});
    if (high != 0 || low >= Magnitude(powersOfTen[digitsMax])) return std::nullopt;
    return negative ? -Int128(low) : Int128(low);
  }

  auto operator<=>(const WideMagnitude&) const = default;

  Magnitude high, low;
};

WideMagnitude withZeros(Int128 value, int zeros) {
  return WideMagnitude::product(magnitudeOf(value), powersOfTen[zeros]);
}

}  // namespace

std::optional<Int128> shifted(Int128 value, int shift) {
  if (value == 0 || shift < -digitsMax) return 0;
  if (shift >= 0) {
    if (shift > digitsMax || !fitsDigits(value, digitsMax - shift)) return std::nullopt;
    return value * powersOfTen[shift];
  }
  const Int128 unit = powersOfTen[-shift];
  return truncatedQuotient(value < 0 ? value - unit / 2 : value + unit / 2, unit);
}

std::optional<Int128> scaledProduct(Int128 a, Int128 b, int dropped) {
  if (fitsWord(a) && fitsWord(b)) return shifted(a * b, -dropped);
  return WideMagnitude::product(magnitudeOf(a), magnitudeOf(b))
      .rounded(dropped, (a < 0) != (b < 0));
}

std::optional<Int128> scaledSum(Int128 a, int zerosOfA, Int128 b, int zerosOfB, int dropped) {
  WideMagnitude larger = withZeros(a, zerosOfA), smaller = withZeros(b, zerosOfB);
  if (larger < smaller) {
    std::swap(larger, smaller);
    std::swap(a, b);
  }
  if ((a < 0) == (b < 0)) {
    larger.add(smaller);
  } else {
    larger.subtract(smaller);
  }
  return larger.rounded(dropped, a < 0);
}

std::optional<Int128> scaledQuotient(Int128 dividend, Int128 divisor, int shift) {
  if (divisor == 0) return std::nullopt;
  // One digit more than is wanted decides the rounding.
  const int zeros = std::max(shift + 1, 0);
  WideMagnitude quotient{0, magnitudeOf(dividend)};
  if (!quotient.addZeros(zeros)) return std::nullopt;
  quotient.divide(magnitudeOf(divisor));
  return quotient.rounded(zeros - shift, (dividend < 0) != (divisor < 0));
}

Int128 scaledRemainder(Int128 a, int zerosOfA, Int128 b, int zerosOfB) {
  const std::optional<Int128> divisor = shifted(b, zerosOfB);
  if (!divisor) return a;
  const auto rest = Int128(withZeros(a, zerosOfA).divide(magnitudeOf(*divisor)));
  return a < 0 ? -rest : rest;
}

double decimalToDouble(Int128 value, int scale) {
  // Both are then exact as doubles, and the division rounds once.
  if (fitsDigits(value, 15) && scale <= 18) {
    return static_cast<double>(static_cast<std::int64_t>(value)) /
           static_cast<double>(static_cast<std::int64_t>(powersOfTen[scale]));
  }
  std::string text;
  detail::appendDecimal(text, value, scale);
  double real = 0;
  std::from_chars(text.data(), text.data() + text.size(), real);
  return real;
}

Fault readDecimal(std::string_view text, int scale, Int128& value) {
  std::string_view rest = text;
  const auto takeSignedDigits = [&] {
    if (!consume(rest, "+")) consume(rest, "-");
    return consumeWhile(rest, isDigit).size();
  };
  std::size_t digits = takeSignedDigits();
  if (consume(rest, ".")) digits += consumeWhile(rest, isDigit).size();
  const bool hasCapital = consume(rest, "E");
  if ((hasCapital || consume(rest, "e")) && takeSignedDigits() == 0) return Fault::Malformed;
  if (digits == 0 || !rest.empty()) return Fault::Malformed;

  std::string plain;
  if (hasCapital) text = plain.assign(text).replace(text.find('E'), 1, "e");
  const std::optional<Int128> scaled = toDecimal(text, digitsMax, scale);
  value = scaled.value_or(0);
  return scaled ? Fault::None : Fault::Overflow;
}

}  // namespace weir::sql
