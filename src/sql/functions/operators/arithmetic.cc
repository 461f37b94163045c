// + - * / and % on numbers.

#include <algorithm>
#include <cmath>
#include <functional>

#include "sql/eval/decimal.h"
#include "sql/functions/operators/time_arithmetic.h"
#include "sql/functions/tables.h"

namespace weir::sql {
namespace {

[[noreturn]] void divideByZero() { throw Failure("division by zero"); }

// Each of these stores its result, and returns whether that overflows 64 bits.

bool addIntegers(std::int64_t a, std::int64_t b, std::int64_t& sum) {
  return __builtin_add_overflow(a, b, &sum);
}
bool subtractIntegers(std::int64_t a, std::int64_t b, std::int64_t& difference) {
  return __builtin_sub_overflow(a, b, &difference);
}
bool multiplyIntegers(std::int64_t a, std::int64_t b, std::int64_t& product) {
  return __builtin_mul_overflow(a, b, &product);
}
bool divideIntegers(std::int64_t a, std::int64_t b, std::int64_t& quotient) {
  if (b == 0) divideByZero();
  if (b == -1) return subtractIntegers(0, a, quotient);
  quotient = a / b;
  return false;
}
bool reduceIntegers(std::int64_t a, std::int64_t b, std::int64_t& rest) {
  if (b == 0) divideByZero();
  if (static_cast<std::uint64_t>(a | b) >> 32 == 0) {
    // Many processors divide 32 bits several times as fast.
    rest = static_cast<std::uint32_t>(a) % static_cast<std::uint32_t>(b);
  } else {
    rest = b == -1 ? 0 : a % b;
  }
  return false;
}

struct RealRemainder {
  template <class Real>
  Real operator()(Real a, Real b) const {
    return std::fmod(a, b);
  }
};

template <bool (*OnIntegers)(std::int64_t, std::int64_t, std::int64_t&), class OnReals>
ExpressionPtr bindPlain(Call& call, const Type& type) {
  if (type.isInteger()) {
    return call.make(type, binaryRoutine([kind = type.kind, bits = type.bits()](
                                             const Value& a, const Value& b, Value& result) {
                       std::int64_t whole = 0;
                       if (OnIntegers(a.integer(), b.integer(), whole) || !fitsBits(whole, bits))
                         overflow(kind);
                       result.setInteger(whole);
                     }));
  }
  call.mayFail = false;
  call.unify();
  if (type.is(Type::Float)) {
    return call.strict(type, [](Arguments arguments, Value& result) {
      result.setSingle(OnReals()(arguments[0].single(), arguments[1].single()));
    });
  }
  return call.make(type, binaryRoutine([](const Value& a, const Value& b, Value& result) {
                     result.setReal(OnReals()(a.real(), b.real()));
                   }));
}

/// The DECIMAL of a result. Beyond 38 digits it gives up places, but keeps six.
struct DecimalResult {
  DecimalResult(int whole, int places)
      : precision(std::min(whole + places, Type::decimalDigitsMax)),
        scale(std::max(precision - whole, std::min(places, 6))),
        dropped(places - scale) {}

  Type type() const { return {Type::Decimal, precision, scale}; }

  void store(std::optional<Int128> value, Value& result) const {
    if (!value) overflow(Type::Decimal, precision, scale);
    store(*value, result);
  }
  void store(Int128 value, Value& result) const {
    if (!fitsDigits(value, precision)) overflow(Type::Decimal, precision, scale);
    result.setDecimal(value);
  }

  int precision, scale, dropped;
};

/// Two operands that are decimals or integers. A cast of the integers would take a pass of its own.
struct DecimalOperands {
  explicit DecimalOperands(const Call& call) {
    for (const std::size_t i : {0, 1}) {
      const Type type = asDecimal(call.type(i));
      isInteger[i] = call.type(i).isInteger();
      whole[i] = type.precision - type.scale;
      places[i] = type.scale;
    }
    scale = std::max(places[0], places[1]);
  }

  Int128 read(std::size_t index, const Value& value) const {
    return isInteger[index] ? value.integer() : value.decimal();
  }

  bool isInteger[2]{};
  /// How many digits each has before and after its point.
  int whole[2]{}, places[2]{};
  /// The greater count of places.
  int scale = 0;
};

ExpressionPtr addDecimals(Call& call, int sign) {
  const DecimalOperands in(call);
  const DecimalResult out(std::max(in.whole[0], in.whole[1]) + 1, in.scale);
  const int zerosOfA = in.scale - in.places[0], zerosOfB = in.scale - in.places[1];
  const bool isNarrow = out.dropped == 0 && zerosOfA + zerosOfB <= 18;
  return call.make(out.type(), binaryRoutine([=](const Value& x, const Value& y, Value& result) {
                     const Int128 a = in.read(0, x), b = sign < 0 ? -in.read(1, y) : in.read(1, y);
                     if (isNarrow && fitsWord(a) && fitsWord(b))
                       return out.store(a * powersOfTen[zerosOfA] + b * powersOfTen[zerosOfB],
                                        result);
                     out.store(scaledSum(a, zerosOfA, b, zerosOfB, out.dropped), result);
                   }));
}

ExpressionPtr multiplyDecimals(Call& call) {
  const DecimalOperands in(call);
  const DecimalResult out(in.whole[0] + in.whole[1] + 1, in.places[0] + in.places[1]);
  return call.make(out.type(), binaryRoutine([=](const Value& x, const Value& y, Value& result) {
                     const Int128 a = in.read(0, x), b = in.read(1, y);
                     if (out.dropped == 0 && fitsWord(a) && fitsWord(b))
                       return out.store(a * b, result);
                     out.store(scaledProduct(a, b, out.dropped), result);
                   }));
}

ExpressionPtr divideDecimals(Call& call) {
  const DecimalOperands in(call);
  const DecimalResult out(in.whole[0] + in.places[1],
                          std::max(6, in.places[0] + in.whole[1] + in.places[1] + 1));
  const int shift = out.scale - in.places[0] + in.places[1];
  return call.strict(out.type(), [=](Arguments arguments, Value& result) {
    if (in.read(1, arguments[1]) == 0) divideByZero();
    out.store(scaledQuotient(in.read(0, arguments[0]), in.read(1, arguments[1]), shift), result);
  });
}

ExpressionPtr reduceDecimals(Call& call) {
  const Type divisor = call.type(1);
  const DecimalOperands in(call);
  const Type type(Type::Decimal, std::min(in.whole[0], in.whole[1]) + in.scale, in.scale);
  const ExpressionPtr rest = call.strict(type, [=](Arguments arguments, Value& result) {
    if (in.read(1, arguments[1]) == 0) divideByZero();
    result.setDecimal(scaledRemainder(in.read(0, arguments[0]), in.scale - in.places[0],
                                      in.read(1, arguments[1]), in.scale - in.places[1]));
  });
  return in.scale == 0 ? cast(rest, divisor, call.site) : rest;
}

/// The common type of two numbers, which a bare NULL takes from the other. Empty for other
/// operands.
std::optional<Type> numberType(Call& call) {
  std::optional<Type> type = commonType(call.type(0), call.type(1));
  if (type && type->is(Type::Null)) type = Type::Int;
  if (!type || !type->isNumber()) return std::nullopt;
  for (const std::size_t i : {0, 1})
    if (call.type(i).is(Type::Null)) call.convert(i, *type);
  return type;
}

bool mayBeZero(const Call& call, std::size_t index) {
  const Value* const divisor = call.constant(index);
  if (divisor == nullptr || call.type(index).isFloating()) return true;
  return (call.type(index).isInteger() ? divisor->integer() : divisor->decimal()) == 0;
}

ExpressionPtr bindSum(Call& call) {
  const std::optional<Type> type = numberType(call);
  if (!type) return bindTimeSum(call);
  if (type->is(Type::Decimal)) return addDecimals(call, call.name == "+" ? 1 : -1);
  return call.name == "+" ? bindPlain<addIntegers, std::plus<>>(call, *type)
                          : bindPlain<subtractIntegers, std::minus<>>(call, *type);
}

ExpressionPtr bindProduct(Call& call) {
  const std::optional<Type> type = numberType(call);
  if (!type) return bindIntervalProduct(call);
  if (type->is(Type::Decimal)) return multiplyDecimals(call);
  return bindPlain<multiplyIntegers, std::multiplies<>>(call, *type);
}

ExpressionPtr bindQuotient(Call& call) {
  const std::optional<Type> type = numberType(call);
  if (!type) return bindIntervalProduct(call);
  call.mayFail = mayBeZero(call, 1);
  if (type->is(Type::Decimal)) return divideDecimals(call);
  return bindPlain<divideIntegers, std::divides<>>(call, *type);
}

ExpressionPtr bindRemainder(Call& call) {
  const Type type = *numberType(call);
  call.mayFail = mayBeZero(call, 1);
  if (type.is(Type::Decimal)) return reduceDecimals(call);
  return bindPlain<reduceIntegers, RealRemainder>(call,
                                                  type.isInteger() ? Type(call.type(1)) : type);
}

/// Changes the sign of every value, or with `OnlyNegative` of those below zero.
template <bool OnlyNegative>
ExpressionPtr bindNegation(Call& call) {
  const Type type = call.type(0);
  return call.strict(type, [type](Arguments arguments, Value& result) {
    const Value& value = arguments[0];
    if (type.is(Type::Decimal)) {
      result.setDecimal(OnlyNegative && value.decimal() > 0 ? value.decimal() : -value.decimal());
    } else if (type.is(Type::Float)) {
      result.setSingle(OnlyNegative ? std::abs(value.single()) : -value.single());
    } else if (type.is(Type::Double)) {
      result.setReal(OnlyNegative ? std::abs(value.real()) : -value.real());
    } else {
      std::int64_t whole = value.integer();
      if ((!OnlyNegative || whole < 0) && (subtractIntegers(0, whole, whole) ||
                                           (type.isInteger() && !fitsBits(whole, type.bits()))))
        overflow(type.kind);
      result.setInteger(whole);
    }
  });
}

}  // namespace

FunctionTable arithmeticFunctions() {
  static constexpr Function table[] = {
      {"+", "ANY, ANY", bindSum},
      {"+", "NUMBER|INTERVAL", [](Call& call) { return call.arguments[0]; }},
      {"-", "ANY, ANY", bindSum},
      {"-", "NUMBER|INTERVAL", bindNegation<false>},
      {"*", "ANY, ANY", bindProduct},
      {"/", "ANY, ANY", bindQuotient},
      {"%|MOD", "NUMBER, NUMBER", bindRemainder},
      {"ABS", "NUMBER|INTERVAL", bindNegation<true>},
  };
  return table;
}

}  // namespace weir::sql
