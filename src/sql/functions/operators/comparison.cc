// The comparison operators and IN.

#include <algorithm>
#include <cmath>
#include <utility>

#include "sql/eval/decimal.h"
#include "sql/functions/tables.h"

namespace weir::sql {
namespace {

/// An operator is the set of outcomes that make it true. Only NaN is unordered.
enum Outcomes : unsigned { Less = 1, Equal = 2, Greater = 4, Unordered = 8 };

bool isEquality(unsigned wanted) { return wanted == Equal || (wanted & Unordered) != 0; }

/// The type that two values are compared in. A DECIMAL keeps every place of both, and so may have
/// more than 38 digits.
std::optional<Type> comparedType(const Type& a, const Type& b) {
  if (a.isNumber() && b.isNumber() && a != b) {
    if (a.isFloating() || b.isFloating()) return Type::Double;
    if (a.isInteger() && b.isInteger()) return std::max(a.kind, b.kind);
    const Type x = asDecimal(a), y = asDecimal(b);
    const int scale = std::max(x.scale, y.scale);
    return Type(Type::Decimal, std::max(x.precision - x.scale, y.precision - y.scale) + scale,
                scale);
  }
  if (a.isString() != b.isString()) {
    const Type& other = a.isString() ? b : a;
    if (other.is(Type::Date) || other.is(Type::Boolean)) return other;
    if (other.is(Type::Time) || other.isTimestamp()) return Type(other.kind, 9);
  }
  return commonType(a, b);
}

bool isTooWide(const Type& type) {
  return type.is(Type::Decimal) && type.precision > Type::decimalDigitsMax;
}

/// Brings a number to 38 digits at that scale. One that does not fit becomes 10^38 with its sign,
/// which lies beyond every value of the other operand, whose scale is that already.
ExpressionPtr saturated(const ExpressionPtr& number, int scale, const CallSite& site) {
  const Type own = asDecimal(number->type), wide(Type::Decimal, Type::decimalDigitsMax, scale);
  if (own.precision - own.scale + scale <= Type::decimalDigitsMax) return cast(number, wide, site);
  return Call("SATURATING_CAST", {cast(number, own, site)}, site)
      .strict(wide, [shift = scale - own.scale](Arguments arguments, Value& result) {
        const Int128 value = arguments[0].decimal();
        result.setDecimal(
            shifted(value, shift).value_or(powersOfTen.back() * (value < 0 ? -1 : 1)));
      });
}

void convertOperands(Call& call, const Type& type) {
  for (std::size_t i = 0; i < call.size(); ++i) {
    const Type& own = call.type(i);
    if ((own.isString() && type.isString()) || (own.isTimestamp() && own.kind == type.kind))
      continue;
    if (isTooWide(type)) {
      call.arguments[i] = saturated(call.arguments[i], type.scale, call.site);
    } else {
      call.convert(i, type);
    }
  }
}

Type makeComparable(Call& call) {
  const std::optional<Type> type = comparedType(call.type(0), call.type(1));
  if (!type) {
    throw Mistake(call.site.span,
                  "cannot compare " + call.type(0).text() + " with " + call.type(1).text(),
                  "use CAST to give them one type");
  }
  convertOperands(call, *type);
  return *type;
}

template <auto Member>
Routine comparing(unsigned wanted) {
  return binaryRoutine([wanted](const Value& left, const Value& right, Value& result) {
    const auto a = (left.*Member)(), b = (right.*Member)();
    const unsigned outcome = unsigned{a < b} | unsigned{a == b} << 1 | unsigned{a > b} << 2;
    result.setBoolean(((outcome == 0 ? unsigned{Unordered} : outcome) & wanted) != 0);
  });
}

Routine comparisonOf(const Type& type, unsigned wanted) {
  if (type.isInteger() || type.isInterval() || type.is(Type::Date) || type.is(Type::Time))
    return comparing<&Value::integer>(wanted);
  if (type.is(Type::Decimal)) return comparing<&Value::decimal>(wanted);
  if (type.is(Type::Float)) return comparing<&Value::single>(wanted);
  if (type.is(Type::Double)) return comparing<&Value::real>(wanted);
  if (type.isTimestamp()) return comparing<&Value::moment>(wanted);
  if (type.isString() && isEquality(wanted)) {
    return binaryRoutine([equal = wanted == Equal](const Value& a, const Value& b, Value& result) {
      result.setBoolean((a.text() == b.text()) == equal);
    });
  }
  return binaryRoutine([wanted](const Value& a, const Value& b, Value& result) {
    const std::strong_ordering order = compare(a, b);
    result.setBoolean((wanted & (std::is_lt(order)   ? Less
                                 : std::is_eq(order) ? Equal
                                                     : Greater)) != 0);
  });
}

ExpressionPtr compareRows(const Call& call, unsigned wanted) {
  const std::size_t count = call.type(0).parts.size();
  Expressions terms;
  for (std::size_t i = 0; i < count; ++i) {
    const Expressions fields{fieldOf(call.arguments[0], i, call.site),
                             fieldOf(call.arguments[1], i, call.site)};
    // The first pair that is not known to be equal decides an order.
    if (!isEquality(wanted) && i + 1 < count)
      terms.push_back(call.nested("NOT", {call.nested("IS TRUE", {call.nested("=", fields)})}));
    terms.push_back(call.nested(call.name, fields));
  }
  if (count == 1) return terms[0];
  return call.nested(!isEquality(wanted) ? "CASE"
                     : wanted == Equal   ? "AND"
                                         : "OR",
                     std::move(terms));
}

ExpressionPtr bindComparison(Call& call, unsigned wanted) {
  const Type &a = call.type(0), &b = call.type(1);
  // Two stored rows are equal as arrays are, even if both have a NULL in one field.
  const bool isListed = call.arguments[0]->name == "ROW" || call.arguments[1]->name == "ROW";
  if (isListed && a.kind == b.kind && a.parts.size() == b.parts.size())
    return compareRows(call, wanted);
  // Flink reads text as a number for an order, though not for an equality.
  for (const std::size_t i : {0, 1}) {
    const Type other = call.type(1 - i);
    if (!isEquality(wanted) && call.type(i).isString() && other.isNumber()) call.convert(i, other);
  }
  const Type type = makeComparable(call);
  return call.make(Type::Boolean, comparisonOf(type, wanted));
}

template <unsigned Wanted>
ExpressionPtr bindComparisonFor(Call& call) {
  return bindComparison(call, Wanted);
}

ExpressionPtr bindNotDistinct(Call& call) {
  makeComparable(call);
  return call.eager(Type::Boolean, [](Arguments arguments, Value& result) {
    result.setBoolean(std::is_eq(compare(arguments[0], arguments[1])));
  });
}

/// The constants of an IN, sorted.
struct ConstantSet {
  static bool precedes(const Value& a, const Value& b) { return std::is_lt(compare(a, b)); }

  bool has(const Value& value) const {
    if (value.form() == Value::Form::Integer) {
      if (integers.size() > fewMax) return std::ranges::binary_search(integers, value.integer());
      return std::ranges::count(integers, value.integer()) != 0;
    }
    if (value.form() != Value::Form::Text || values.size() > fewMax)
      return std::ranges::binary_search(values, value, precedes);
    return std::ranges::find(values, value.text(), &Value::text) != values.end();
  }

  /// Up to so many are quicker to try in turn.
  static constexpr std::size_t fewMax = 8;
  std::vector<std::int64_t> integers;
  Value::Items values;
  bool hasNull = false;
};

ExpressionPtr lookUpAmongConstants(Call& call) {
  auto set = std::make_shared<ConstantSet>();
  for (std::size_t i = 1; i < call.size(); ++i) {
    const Value& value = call.arguments[i]->value;
    if (value.isNull()) {
      set->hasNull = true;
    } else if (value.form() == Value::Form::Integer) {
      set->integers.push_back(value.integer());
    } else if (value.form() != Value::Form::Real || !std::isnan(value.real())) {
      set->values.push_back(value);
    }
  }
  std::ranges::sort(set->integers);
  std::ranges::sort(set->values, ConstantSet::precedes);
  Routine routine = unaryRoutine([set](const Value& value, Value& result) {
    const bool found = set->has(value);
    result.setBoolean(found);
    if (set->hasNull && !found) result.setNull();
  });
  routine.argumentsUsed = 1;
  return call.make(Type::Boolean, std::move(routine));
}

ExpressionPtr bindIn(Call& call) {
  // Flink reads a literal of the list as a number, though not one beside "=".
  for (std::size_t i = 1; i < call.size(); ++i)
    if (call.type(0).isNumber() && call.type(i).isString() && call.arguments[i]->isConstant())
      call.convert(i, Type(call.type(0)));

  const Expressions given = call.arguments;
  std::optional<Type> type = call.type(0);
  for (std::size_t i = 1; type && i < call.size(); ++i) type = comparedType(*type, call.type(i));
  const auto areConstants = [&] {
    return std::ranges::all_of(std::span(call.arguments).subspan(1), &Expression::isConstant);
  };
  if (call.size() > 2 && type && !type->is(Type::Row) && !isTooWide(*type) && areConstants()) {
    convertOperands(call, *type);
    if (areConstants()) return lookUpAmongConstants(call);
  }
  Expressions equalities;
  for (const ExpressionPtr& item : std::span(given).subspan(1))
    equalities.push_back(call.nested("=", {given[0], item}));
  return equalities.size() == 1 ? equalities[0] : call.nested("OR", std::move(equalities));
}

}  // namespace

FunctionTable comparisonFunctions() {
  static constexpr Function table[] = {
      {"=", "ANY, ANY", bindComparisonFor<Equal>},
      {"<>", "ANY, ANY", bindComparisonFor < Less | Greater | Unordered > },
      {"<", "ANY, ANY", bindComparisonFor<Less>},
      {"<=", "ANY, ANY", bindComparisonFor < Less | Equal > },
      {">", "ANY, ANY", bindComparisonFor<Greater>},
      {">=", "ANY, ANY", bindComparisonFor < Greater | Equal > },
      {"IS NOT DISTINCT FROM", "ANY, ANY", bindNotDistinct},
      {"IN", "ANY, ANY, ...", bindIn},
  };
  return table;
}

}  // namespace weir::sql
