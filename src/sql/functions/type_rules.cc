// Which types meet in a common one, and which convert unasked.

#include <algorithm>
#include <array>

#include "sql/functions/call.h"

namespace weir::sql {
namespace {

Type commonNumber(const Type& a, const Type& b) {
  if (!a.is(Type::Decimal) && !b.is(Type::Decimal)) return std::max(a.kind, b.kind);
  if (a.isFloating() || b.isFloating()) return Type::Double;
  const Type x = asDecimal(a), y = asDecimal(b);
  const int whole = std::max(x.precision - x.scale, y.precision - y.scale);
  const int scale = std::min(std::max(x.scale, y.scale), Type::decimalDigitsMax - whole);
  return {Type::Decimal, whole + scale, scale};
}

bool hasDate(const Type& type) { return type.is(Type::Date) || type.isTimestamp(); }

}  // namespace

Type asDecimal(const Type& type) {
  static constexpr std::array digits{3, 5, 10, 19};
  return type.isInteger() ? Type(Type::Decimal, digits[type.kind - Type::TinyInt]) : type;
}

std::optional<Type> commonType(const Type& a, const Type& b) {
  if (a == b || b.is(Type::Null)) return a;
  if (a.is(Type::Null)) return b;
  if (a.isNumber() && b.isNumber()) return commonNumber(a, b);
  const int precision = std::max(a.precision, b.precision);
  if (a.isString() && b.isString()) return Type(Type::VarChar, precision);
  if (a.isBytes() && b.isBytes()) return Type(Type::VarBinary, precision);
  if (hasDate(a) && hasDate(b)) return Type(std::max(a.kind, b.kind), precision);
  if (a.kind != b.kind || a.parts.size() != b.parts.size()) return std::nullopt;
  Type common = a;
  common.precision = precision;
  for (std::size_t i = 0; i < a.parts.size(); ++i) {
    const std::optional<Type> part = commonType(a.parts[i], b.parts[i]);
    if (!part) return std::nullopt;
    common.parts[i] = *part;
  }
  return common;
}

bool isAssignable(const Type& from, const Type& to) {
  if (from.is(Type::Null)) return true;
  if (from.isNumber() && to.isNumber()) return to.is(Type::Decimal) || from.kind <= to.kind;
  if ((from.isString() && to.isString()) || (from.isBytes() && to.isBytes())) return true;
  if ((hasDate(from) && hasDate(to)) || (from.is(Type::Timestamp) && to.is(Type::Time)))
    return true;
  return from.kind == to.kind && std::ranges::equal(from.parts, to.parts, isAssignable);
}

}  // namespace weir::sql
