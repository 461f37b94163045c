#pragma once

#include <cmath>
#include <cstdint>

#include "sql/eval/decimal.h"
#include "sql/functions/call.h"

namespace weir::sql {

/// Rounds the shortest decimal spelling of a double, so that 2.675 goes up as it appears to.
Fault realToDecimal(double real, int scale, Int128& value);

/// Converts a number or a BOOLEAN to a number. Its branches go the same way for every row.
class NumberCast {
 public:
  NumberCast(const Type& from, const Type& to)
      : from_(from.isInteger() ? Type::BigInt : from.kind),
        to_(to.isInteger() ? Type::BigInt : to.kind),
        fromScale_(from.scale),
        toScale_(to.scale),
        size_(to.isInteger() ? to.bits() : to.precision) {}

  [[gnu::always_inline]] Fault operator()(const Value& value, Value& result) const {
    if (from_ == Type::BigInt) return fromExact(value.integer(), result);
    if (from_ == Type::Decimal) return fromExact(value.decimal(), result);
    if (from_ == Type::Boolean) return fromExact(std::int64_t{value.boolean()}, result);
    return fromReal(from_ == Type::Float ? value.single() : value.real(), result);
  }

 private:
  template <class Exact>
  [[gnu::always_inline]] Fault fromExact(Exact exact, Value& result) const {
    if (to_ == Type::Decimal) {
      const int shift = toScale_ - fromScale_;
      if (shift == 0) return toDecimal(exact, result);
      if (shift > 0 && shift <= 18 && fitsWord(exact))
        return toDecimal(exact * powersOfTen[shift], result);
      const std::optional<Int128> scaled = shifted(exact, shift);
      return scaled ? toDecimal(*scaled, result) : Fault::Overflow;
    }
    if (to_ == Type::BigInt) {
      const Int128 whole =
          fromScale_ == 0 ? exact : truncatedQuotient(exact, powersOfTen[fromScale_]);
      return fitsWord(whole) ? toInteger(static_cast<std::int64_t>(whole), result)
                             : Fault::Overflow;
    }
    return toReal(fromScale_ == 0 ? static_cast<double>(exact) : decimalToDouble(exact, fromScale_),
                  result);
  }

  Fault fromReal(double real, Value& result) const {
    if (to_ == Type::BigInt) {
      const bool fits = real >= -0x1p63 && real < 0x1p63;
      return fits ? toInteger(static_cast<std::int64_t>(real), result) : Fault::Overflow;
    }
    if (to_ != Type::Decimal) return toReal(real, result);
    Int128 scaled = 0;
    const Fault fault = realToDecimal(real, toScale_, scaled);
    return fault == Fault::None ? toDecimal(scaled, result) : fault;
  }

  Fault toInteger(std::int64_t whole, Value& result) const {
    result.setInteger(whole);
    return fitsBits(whole, size_) ? Fault::None : Fault::Overflow;
  }
  Fault toDecimal(Int128 scaled, Value& result) const {
    result.setDecimal(scaled);
    return fitsDigits(scaled, size_) ? Fault::None : Fault::Overflow;
  }
  Fault toReal(double real, Value& result) const {
    if (to_ == Type::Double) {
      result.setReal(real);
      return Fault::None;
    }
    result.setSingle(static_cast<float>(real));
    return std::isinf(result.single()) && !std::isinf(real) ? Fault::Overflow : Fault::None;
  }

  /// Every integer type counts as BIGINT.
  Type::Kind from_, to_;
  int fromScale_, toScale_;
  /// The bits or the digits of the result.
  int size_;
};

}  // namespace weir::sql
