// Works out at compile time what a job would: include/weir/spl/detail/operations.h has the same
// rules.

#include <charconv>
#include <cmath>
#include <compare>

#include "compiler/check/expressions.h"

namespace weir::compiler {
namespace {

using Result = std::optional<KnownValue>;

Result wrapped(std::uint64_t bits, const Type& type) {
  const int spare = 64 - type.bits();
  bits <<= spare;
  return type.isSigned() ? static_cast<std::int64_t>(bits) >> spare
                         : static_cast<std::int64_t>(bits >> spare);
}

Result rounded(double value, const Type& type) {
  if (type.bits() == 32) value = static_cast<float>(value);
  return std::isfinite(value) ? Result(value) : std::nullopt;
}

Result truth(bool value) { return std::int64_t{value}; }

__int128_t exact(const Expression& integer) {
  const std::int64_t bits = *integer.integer();
  return integer.type->is(Type::Kind::Uint64) ? __int128_t{static_cast<std::uint64_t>(bits)} : bits;
}

Result foldIntegers(const std::string& op, __int128_t a, __int128_t b, const Type& type) {
  const auto x = static_cast<std::uint64_t>(a), y = static_cast<std::uint64_t>(b);
  if (op == "+") return wrapped(x + y, type);
  if (op == "-") return wrapped(x - y, type);
  if (op == "*") return wrapped(x * y, type);
  if (op == "&") return wrapped(x & y, type);
  if (op == "|") return wrapped(x | y, type);
  if (op == "^") return wrapped(x ^ y, type);
  if (op == "/" && b != 0) return wrapped(static_cast<std::uint64_t>(a / b), type);
  if (op == "%" && b != 0) return wrapped(static_cast<std::uint64_t>(a % b), type);
  if (b < 0 || b >= type.bits()) return std::nullopt;
  if (op == "<<") return wrapped(x << y, type);
  return op == ">>" ? wrapped(static_cast<std::uint64_t>(a >> y), type) : std::nullopt;
}

Result foldComparison(const std::string& op, const Expression& a, const Expression& b) {
  const std::partial_ordering order =
      a.integer() ? exact(a) <=> exact(b) : *a.constant <=> *b.constant;
  if (op == "==" || op == "!=") return truth(std::is_eq(order) == (op == "=="));
  if (op == "<" || op == ">=") return truth(std::is_lt(order) == (op == "<"));
  if (op == ">" || op == "<=") return truth(std::is_gt(order) == (op == ">"));
  if (op == "&&" || op == "&") return truth(a.integer() != 0 && b.integer() != 0);
  return op == "||" || op == "|" ? truth(a.integer() != 0 || b.integer() != 0) : std::nullopt;
}

Result foldBinary(const std::string& op, const Expression& a, const Expression& b,
                  const Type& type) {
  constexpr std::size_t textMax = 1 << 16;
  if (type.is(Type::Kind::Boolean)) return foldComparison(op, a, b);
  if (type.isInteger()) return foldIntegers(op, exact(a), exact(b), type);
  if (type.isString()) {
    std::string text = *a.string() + *b.string();
    return text.size() <= textMax ? Result(std::move(text)) : std::nullopt;
  }
  const double x = *a.number(), y = *b.number();
  if (op == "/" && y == 0) return std::nullopt;
  return rounded(op == "+" ? x + y : op == "-" ? x - y : op == "*" ? x * y : x / y, type);
}

template <class Number>
std::optional<Number> parsed(const std::string& text) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value)
                                                                  : std::nullopt;
}

Result foldCast(const Expression& value, const Type& type) {
  const auto text = value.string();
  if (type.is(Type::Kind::Rstring) && type.bound == 0 && value.type->isInteger()) {
    return value.type->isSigned() ? std::to_string(*value.integer())
                                  : std::to_string(static_cast<std::uint64_t>(*value.integer()));
  }
  if (type.is(Type::Kind::Boolean) && (text == "true" || text == "false"))
    return truth(text == "true");
  if (type.is(Type::Kind::Float32) && (text || value.integer())) {
    // Going through float64 would round twice.
    const auto single = text ? parsed<float>(*text) : static_cast<float>(exact(value));
    return single ? rounded(*single, type) : std::nullopt;
  }
  if (type.isFloat()) {
    const auto number = text ? parsed<double>(*text) : value.number();
    return number ? rounded(*number, type) : std::nullopt;
  }
  if (!type.isInteger()) return std::nullopt;
  if (value.integer()) return wrapped(*value.integer(), type);

  std::optional<std::int64_t> whole;
  if (text) {
    whole = parsed<std::int64_t>(*text);
  } else if (std::abs(*value.number()) < 0x1p63) {
    whole = static_cast<std::int64_t>(*value.number());
  }
  const bool fits =
      whole && wrapped(*whole, type) == Result(*whole) && (type.isSigned() || *whole >= 0);
  return fits ? Result(*whole) : std::nullopt;
}

}  // namespace

std::optional<KnownValue> fold(const Expression& expression) {
  const std::vector<ExpressionPtr>& operands = expression.operands;
  for (const ExpressionPtr& operand : operands) {
    if (!operand || !operand->constant) return std::nullopt;
  }
  const Type& type = *expression.type;
  const std::string& op = expression.text;
  switch (expression.kind) {
    case Expression::Kind::Binary:
      return op == "in" ? std::nullopt : foldBinary(op, *operands[0], *operands[1], type);
    case Expression::Kind::Cast:
      return foldCast(*operands[0], type);
    case Expression::Kind::Conditional:
      return operands[operands[0]->integer() != 0 ? 1 : 2]->constant;
    case Expression::Kind::Unary:
      if (op == "!") return truth(operands[0]->integer() == 0);
      if (op == "~") return wrapped(~*operands[0]->integer(), type);
      if (op != "-") return std::nullopt;
      return type.isFloat() ? -*operands[0]->number()
                            : foldIntegers(op, 0, exact(*operands[0]), type);
    default:
      return std::nullopt;
  }
}

}  // namespace weir::compiler
