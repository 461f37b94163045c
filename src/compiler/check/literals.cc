#include <algorithm>
#include <charconv>
#include <set>

#include "compiler/check/conversions.h"
#include "compiler/check/expressions.h"
#include "compiler/check/types.h"

namespace weir::compiler {
namespace {

using Kind = Type::Kind;
using syntax::Expr;

/// A number as it is written.
struct Numeral {
  std::string_view digits;
  int base = 10;
  /// s, u, f or d.
  char kind = 's';
  int bits = 0;
};

std::optional<Numeral> readHex(std::string_view text) {
  Numeral numeral{text.substr(2), 16};
  if (text.ends_with('u') || text.ends_with('s')) {
    numeral.kind = text.back();
    numeral.digits.remove_suffix(1);
  }
  const std::size_t count = numeral.digits.size();
  numeral.bits = count <= 2 ? 8 : count <= 4 ? 16 : count <= 8 ? 32 : 64;
  return numeral;
}

std::optional<Numeral> readDecimal(std::string_view text) {
  constexpr std::string_view kinds = "sufd", widths = "bhwlq";
  Numeral numeral{text.substr(0, text.find_first_not_of("0123456789.eE+-"))};
  const bool isWhole = numeral.digits.find_first_of(".eE") == std::string_view::npos;
  char kind = 0;
  for (const char letter : text.substr(numeral.digits.size())) {
    if (kind == 0 && kinds.find(letter) != std::string_view::npos) {
      kind = letter;
    } else if (numeral.bits == 0 && widths.find(letter) != std::string_view::npos) {
      numeral.bits = 8 << widths.find(letter);
    } else {
      return std::nullopt;
    }
  }
  numeral.kind = kind != 0 ? kind : isWhole ? 's' : 'f';
  if (numeral.bits == 0) numeral.bits = numeral.kind == 'f' ? 64 : 32;
  return numeral;
}

template <class Number, class... Base>
std::errc readDigits(std::string_view digits, Number& value, Base... base) {
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, base...);
  return end == digits.end() ? error : std::errc::invalid_argument;
}

std::errc readFloat(const Numeral& numeral, bool negated, KnownValue& constant) {
  double value = 0;
  float single = 0;
  const std::errc error =
      numeral.bits == 64 ? readDigits(numeral.digits, value) : readDigits(numeral.digits, single);
  constant = (negated ? -1 : 1) * (value + single);
  return error;
}

std::errc readInteger(const Numeral& numeral, bool negated, KnownValue& constant) {
  std::uint64_t value = 0;
  if (const std::errc error = readDigits(numeral.digits, value, numeral.base); error != std::errc())
    return error;
  const int spare = 64 - numeral.bits;
  const bool isSigned = numeral.kind == 's';
  // Hex digits give a pattern of bits, so 0xFF is -1.
  const std::uint64_t most =
      isSigned && numeral.base == 10 ? (UINT64_MAX >> (spare + 1)) + negated : UINT64_MAX >> spare;
  const std::uint64_t bits = (negated ? 0 - value : value) << spare;
  constant = isSigned ? static_cast<std::int64_t>(bits) >> spare
                      : static_cast<std::int64_t>(bits >> spare);
  return value > most ? std::errc::result_out_of_range : std::errc();
}

bool namesAttribute(const Expr& element) {
  return element.kind == Expr::Kind::Assign && element.text == "=" &&
         element.operands[0].isBareName();
}

ExpressionPtr checkTuple(const Expr& expr, const Scope& scope) {
  std::vector<ExpressionPtr> values;
  std::vector<const Type*> parts;
  std::vector<std::string> names;
  std::set<std::string> seen;
  for (const Expr& element : expr.operands) {
    const Expr& name = element.operands[0];
    if (!seen.insert(name.text).second) {
      return scope.wrong(name.position, "this tuple already has an attribute " + quote(name.text));
    }
    values.push_back(checkLoosely(element.operands[1], scope));
    parts.push_back(values.back()->type);
    names.push_back(name.text);
  }
  const Type* type =
      makeType(expr.position, scope, Kind::Tuple, std::move(parts), std::move(names));
  return make(Expression::Kind::Elements, type, expr.position, {}, std::move(values));
}

/// `what` is "elements", "keys" or "values".
const Type* unifyOrReport(std::vector<ExpressionPtr>& values, const std::string& what,
                          const Scope& scope) {
  if (const Type* type = unify(values, scope)) return type;
  const Type* first = values[0]->type;
  const auto other = std::find_if(values.begin(), values.end(),
                                  [&](const auto& value) { return value->type != first; });
  if (other == values.end()) return asValue(values[0], scope)->type;
  return scope
      .wrong((*other)->position,
             "the " + what + " of a literal must have one type, but this is " +
                 (*other)->type->text + " and the first is " + first->text,
             adviceOn((*other)->type, first))
      ->type;
}

ExpressionPtr checkCollection(const Expr& expr, Kind kind, const Scope& scope) {
  std::vector<std::vector<ExpressionPtr>> columns(kind == Kind::Map ? 2 : 1);
  for (const Expr& element : expr.operands) {
    for (std::size_t i = 0; i < columns.size(); ++i) {
      columns[i].push_back(checkLoosely(kind == Kind::Map ? element.operands[i] : element, scope));
    }
  }
  std::vector<const Type*> parts{
      unifyOrReport(columns[0], kind == Kind::Map ? "keys" : "elements", scope)};
  if (kind == Kind::Map) parts.push_back(unifyOrReport(columns[1], "values", scope));
  std::vector<ExpressionPtr> values;
  for (std::size_t row = 0; row < expr.operands.size(); ++row) {
    for (const auto& column : columns) values.push_back(column[row]);
  }
  return make(Expression::Kind::Elements, makeType(expr.position, scope, kind, std::move(parts)),
              expr.position, {}, std::move(values));
}

}  // namespace

ExpressionPtr checkNumber(const Expr& expr, bool negated, const Scope& scope) {
  const std::string& text = expr.text;
  const auto malformed = [&] {
    return scope.wrong(expr.position, quote(text) + " is not a number",
                       "a suffix is a kind (s, u, f) and a width (b, h, w, l), as in 1ul or 1.0w");
  };
  const auto numeral = text.starts_with("0x") ? readHex(text) : readDecimal(text);
  if (!numeral) return malformed();
  if (numeral->kind == 'd') {
    return scope.wrong(expr.position, "the decimal types are not supported",
                       "use a float64, as in 1.0");
  }
  const bool isFloat = numeral->kind == 'f';
  if (!isFloat && numeral->base == 10 && numeral->digits.size() > 1 && text[0] == '0') {
    return scope.wrong(expr.position, "an integer cannot start with 0",
                       "SPL has no octal, so drop the 0");
  }
  const std::string name = isFloat ? "float" : numeral->kind == 'u' ? "uint" : "int";
  const Type* type = scope.types().primitive(name + std::to_string(numeral->bits));
  if (type == nullptr) return malformed();

  KnownValue constant;
  const std::errc error = (isFloat ? readFloat : readInteger)(*numeral, negated, constant);
  if (error == std::errc::invalid_argument) return malformed();
  if (error == std::errc()) return makeLiteral(type, expr.position, std::move(constant));
  return scope.wrong(
      expr.position, text + " is out of the range of " + type->text,
      numeral->bits == 32 ? "the suffix l gives a number 64 bits"
      : numeral->bits < 32
          ? "change the suffix: b is 8 bits, h 16, w 32 and l 64, and a u before it drops the sign"
          : "");
}

ExpressionPtr checkElements(const Expr& expr, const Scope& scope) {
  const std::vector<Expr>& elements = expr.operands;
  const bool isList = expr.kind == Expr::Kind::List;
  if (elements.empty()) {
    return make(Expression::Kind::Default, scope.type(isList ? Kind::EmptyList : Kind::EmptyBraces),
                expr.position);
  }
  if (isList) return checkCollection(expr, Kind::List, scope);
  const auto kindOf = [](const Expr& element) {
    return namesAttribute(element)               ? Kind::Tuple
           : element.kind == Expr::Kind::Mapping ? Kind::Map
                                                 : Kind::Set;
  };
  const Kind kind = kindOf(elements[0]);
  for (const Expr& element : elements) {
    if (kindOf(element) == kind) continue;
    return scope.wrong(element.position, "this literal mixes the forms of a tuple, a map and a set",
                       "write {a = 1, b = 2}, {1 : 2, 3 : 4} or {1, 2}");
  }
  return kind == Kind::Tuple ? checkTuple(expr, scope) : checkCollection(expr, kind, scope);
}

}  // namespace weir::compiler
