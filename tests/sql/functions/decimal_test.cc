// Decimal arithmetic against a model that works digit by digit, as on paper.

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "sql/functions/expressions.h"

namespace weir::sql::test {
namespace {

/// The digits of a natural number, with no zeros in front. Zero has none.
using Natural = std::string;

Natural natural(std::string digits) { return digits.erase(0, digits.find_first_not_of('0')); }
bool isLess(const Natural& a, const Natural& b) {
  return std::pair(a.size(), a) < std::pair(b.size(), b);
}
Natural withZeros(const Natural& a, int zeros) { return natural(a + std::string(zeros, '0')); }

/// `a` plus `factor` times `b`, which must not be negative.
Natural plusTimes(const Natural& a, int factor, const Natural& b) {
  const auto digitAt = [](const Natural& x, std::size_t place) {
    return place < x.size() ? x[x.size() - 1 - place] - '0' : 0;
  };
  std::string sum;
  int carry = 0;
  for (std::size_t place = 0; place <= std::max(a.size(), b.size()); ++place) {
    const int total = digitAt(a, place) + factor * digitAt(b, place) + carry + 10;
    sum.insert(0, 1, static_cast<char>('0' + total % 10));
    carry = total / 10 - 1;
  }
  return natural(sum);
}

Natural times(const Natural& a, const Natural& b) {
  Natural product;
  for (const char digit : b) product = plusTimes(withZeros(product, 1), digit - '0', a);
  return product;
}

/// The quotient and the remainder.
std::pair<Natural, Natural> divided(const Natural& a, const Natural& b) {
  Natural quotient, rest;
  for (const char digit : a) {
    rest = natural(rest + digit);
    for (quotient += '0'; !isLess(rest, b); ++quotient.back()) rest = plusTimes(rest, -1, b);
  }
  return {natural(quotient), rest};
}

struct Fraction {
  bool isNegative;
  Natural above, below;

  /// As a value of that type, or "overflow".
  std::string spelled(const Type& type) const {
    auto [digits, rest] = divided(withZeros(above, type.scale), below);
    if (!isLess(times(rest, "2"), below)) digits = plusTimes(digits, 1, "1");
    if (std::ssize(digits) > type.precision) return "overflow";
    const std::string sign = isNegative && !digits.empty() ? "-" : "";
    digits.insert(0, std::max<std::ptrdiff_t>(type.scale + 1 - std::ssize(digits), 0), '0');
    return sign + (type.scale > 0 ? digits.insert(digits.size() - type.scale, ".") : digits);
  }
};

Fraction sumOf(const Fraction& a, const Fraction& b) {
  const Natural x = times(a.above, b.below), y = times(b.above, a.below),
                below = times(a.below, b.below);
  const int sign = a.isNegative == b.isNegative ? 1 : -1;
  if (isLess(x, y)) return {b.isNegative, plusTimes(y, sign, x), below};
  return {a.isNegative, plusTimes(x, sign, y), below};
}

struct Sample {
  explicit Sample(std::mt19937& random) {
    const auto upTo = [&](int most) { return static_cast<int>(random() % (most + 1)); };
    type = {Type::Decimal, upTo(2) == 0 ? 38 : 1 + upTo(37)};
    type.scale = upTo(type.precision);
    // Runs of 9, 5 and 0 bring about carries and ties.
    const std::string_view alphabet =
        std::array{"0123456789", "0123456789", "9", "50", "10"}[upTo(4)];
    Natural digits;
    Int128 unscaled = 0;
    for (int count = upTo(1) == 0 ? type.precision : upTo(type.precision); count > 0; --count) {
      digits += alphabet[random() % alphabet.size()];
      unscaled = unscaled * 10 + (digits.back() - '0');
    }
    exact = {upTo(1) == 0, natural(digits), withZeros("1", type.scale)};
    value = Value::ofDecimal(exact.isNegative ? -unscaled : unscaled);
  }

  Type type;
  Value value;
  Fraction exact;
};

TEST(Decimals, AgreeWithArithmeticOnPaper) {
  std::mt19937 random(1);
  for (int round = 0; round < 400; ++round) {
    const Sample a(random), b(random);
    const Fraction &x = a.exact, &y = b.exact;
    SCOPED_TRACE(x.spelled(a.type) + " of " + a.type.text() + ", " + y.spelled(b.type) + " of " +
                 b.type.text());
    const Expressions operands{columnOf(0, a.type), columnOf(1, b.type)};
    const auto outcome = [&](const ExpressionPtr& expression) {
      return outcomeOf(expression, {a.type, b.type}, {a.value, b.value});
    };
    const auto check = [&](const ExpressionPtr& expression, const Fraction& exact) {
      EXPECT_EQ(outcome(expression), exact.spelled(expression->type)) << expression->name;
    };

    const Fraction difference = sumOf(x, {!y.isNegative, y.above, y.below});
    const bool differ = x.isNegative != y.isNegative;
    check(call("+", operands), sumOf(x, y));
    check(call("-", operands), difference);
    check(call("*", operands), {differ, times(x.above, y.above), times(x.below, y.below)});
    check(cast(operands[0], b.type, {}), x);
    check(cast(cast(operands[0], Type::string(), {}), b.type, {}), x);
    EXPECT_EQ(outcome(call("=", operands)), difference.above.empty() ? "TRUE" : "FALSE");
    EXPECT_EQ(outcome(call("<", operands)),
              difference.isNegative && !difference.above.empty() ? "TRUE" : "FALSE");
    if (y.above.empty()) {
      EXPECT_EQ(outcome(call("/", operands)), "division by zero");
      continue;
    }
    const Natural above = times(x.above, y.below), below = times(y.above, x.below);
    check(call("/", operands), {differ, above, below});
    check(call("%", operands),
          {x.isNegative, divided(above, below).second, times(x.below, y.below)});
  }
}

TEST(Decimals, HaveFlinksResultTypes) {
  const ExpressionPtr price = columnOf(0, {Type::Decimal, 10, 2}),
                      wide = columnOf(1, {Type::Decimal, 38, 10});
  EXPECT_EQ(call("+", {price, number("1")})->type.text(), "DECIMAL(13, 2)");
  EXPECT_EQ(call("*", {price, price})->type.text(), "DECIMAL(21, 4)");
  EXPECT_EQ(call("/", {price, number("0.07")})->type.text(), "DECIMAL(16, 6)");
  EXPECT_EQ(call("+", {wide, price})->type.text(), "DECIMAL(38, 9)");
  EXPECT_EQ(call("*", {wide, wide})->type.text(), "DECIMAL(38, 6)");
  EXPECT_EQ(call("ROUND", {price, number("1")})->type.text(), "DECIMAL(10, 1)");
}

TEST(Decimals, ScaledQuotientRoundsAwayFromZero) {
  EXPECT_TRUE(scaledQuotient(-1, 8, 2) == Int128{-13});
  EXPECT_TRUE(scaledQuotient(250, 1, -2) == Int128{3});
  EXPECT_FALSE(scaledQuotient(1, 1, 38).has_value());
}

}  // namespace
}  // namespace weir::sql::test
