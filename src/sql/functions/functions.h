#pragma once

// SQL's operators, functions and casts, as the binder uses them.

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sql/eval/expression.h"
#include "sql/values/zone.h"

namespace weir::sql {

/// Where a call stands, and the session's time zone.
struct CallSite {
  Span span;
  Zone zone;
};

/// Checks a call of an operator or a built-in function, converts its arguments and finds its type.
/// A call of constants becomes a constant, unless it fails. `name` is in capitals. Throws
/// `Mistake`.
///
/// Syntax that is no plain call comes in these forms. A keyword is a string constant in capitals.
///
///     + - * / % || = <> < <= > >= NOT    with their operands; - and + also with one
///     AND, OR                            two or more operands
///     IS NULL, IS TRUE, IS FALSE         (x)
///     IS NOT DISTINCT FROM               (a, b)
///     IS JSON                            (x, VALUE | SCALAR | ARRAY | OBJECT)
///     IN                                 (x, a, b, ...)
///     LIKE, SIMILAR TO                   (text, pattern [, escape])
///     OVERLAPS                           (start, end or length, start, end or length)
///     CASE                               (condition, result, condition, result, ..., otherwise)
///     ITEM                               (array or map, index or key)
///     ARRAY, MAP, ROW                    the items
///     EXTRACT                            (unit, x)
///     FLOOR, CEIL                        (x [, unit])
///     TIMESTAMPADD, TIMESTAMPDIFF        (unit, a, b)
///     TRIM                               (BOTH | LEADING | TRAILING, characters, text)
///     POSITION                           (part, text [, from])
///     SUBSTRING                          (text, from [, length])
///     OVERLAY                            (text, part, from [, length])
///     CURRENT_TIMESTAMP and its kin      ()
///     JSON_EXISTS                        (json, path, TRUE | FALSE | UNKNOWN | ERROR)
///     JSON_VALUE                         (json, path, a NULL of the result's type, then for ON
///     EMPTY
///                                         and for ON ERROR: NULL | ERROR | DEFAULT, the default)
///     JSON_QUERY                         (json, path, a NULL of the result's type, WITHOUT |
///                                         CONDITIONAL | UNCONDITIONAL, then for ON EMPTY and for
///                                         ON ERROR: NULL | ERROR | ARRAY | OBJECT)
///     JSON_OBJECT                        (NULL | ABSENT, key, value, key, value, ...)
///     JSON_ARRAY                         (NULL | ABSENT, item, ...)
///
/// A comparison's two arguments have one type, or are strings, or timestamps of one kind. Two rows
/// compare field by field.
ExpressionPtr callFunction(std::string_view name, Expressions arguments, const CallSite& site);

/// The field of a ROW.
ExpressionPtr fieldOf(ExpressionPtr row, std::size_t index, const CallSite& site);

/// CAST, or with `tries` TRY_CAST. It returns an operand of that very type as it is. Throws
/// `Mistake` if there is no such cast.
ExpressionPtr cast(ExpressionPtr operand, const Type& type, const CallSite& site,
                   bool tries = false);

/// The type of a CASE or UNION of both, if they have one.
std::optional<Type> commonType(const Type& a, const Type& b);
/// Whether INSERT converts the one to the other unasked.
bool isAssignable(const Type& from, const Type& to);

/// A constant of a DATE, TIME or TIMESTAMP literal, whose precision is that of its text. Throws
/// `Mistake`.
ExpressionPtr timeLiteral(Type::Kind kind, std::string_view text, const Span& span);
/// A constant of a number's literal, such as 1, 1.50 or 1.5E2. Throws `Mistake`.
ExpressionPtr numberLiteral(std::string_view text, const Span& span);

/// The quotient of two decimals without their points, times 10^`shift`, rounded half away from
/// zero. Empty if it has more than 38 digits.
std::optional<Int128> scaledQuotient(Int128 dividend, Int128 divisor, int shift);

/// As CAST to STRING gives it, or NULL.
std::string textOf(const Value& value, const Type& type, const Zone& zone = {});
/// As JSON_STRING gives it, or null.
void appendJson(const Value& value, const Type& type, std::string& json);

/// A function that a host program or the planner adds. Threads call it at once.
struct OwnFunction {
  std::string name;
  std::vector<Type> parameters;
  Type result;
  /// It is given NULLs too.
  std::function<void(std::span<const Value* const> arguments, Value& result)> compute;
};

/// As `callFunction`. The arguments must be assignable to the parameters.
ExpressionPtr callOwn(OwnFunction function, Expressions arguments, const CallSite& site);

/// Of the built-in scalar functions that are called by name, sorted.
std::vector<std::string> functionNames();

}  // namespace weir::sql
