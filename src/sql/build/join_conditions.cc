#include "sql/build/join_conditions.h"

namespace weir::sql {
namespace {

struct ShiftedTime {
  ColumnId column;
  Duration shift;
};

std::optional<ShiftedTime> shiftedTimeOf(const Expression& expression) {
  if (!expression.type.isTimestamp()) return std::nullopt;
  if (expression.isColumn()) return ShiftedTime{expression.column, {}};
  if ((!expression.calls("+") && !expression.calls("-")) || expression.arguments.size() != 2)
    return std::nullopt;
  const bool isFlipped = expression.arguments[0]->isConstant();
  const Expression& interval = *expression.arguments[!isFlipped];
  std::optional<ShiftedTime> time = shiftedTimeOf(*expression.arguments[isFlipped]);
  if (!time || !interval.isConstant() || !interval.type.is(Type::DayInterval) ||
      interval.value.isNull())
    return std::nullopt;
  constexpr std::chrono::milliseconds longest = std::chrono::years(40);
  const std::chrono::milliseconds length(interval.value.integer());
  if (length > longest || length < -longest) return std::nullopt;
  time->shift += expression.calls("+") ? length : -length;
  return std::chrono::abs(time->shift) <= longest ? time : std::nullopt;
}

}  // namespace

std::optional<JoinKey> JoinSides::keyIn(const Expression& condition) const {
  const bool matchesNulls = condition.calls("IS NOT DISTINCT FROM");
  if ((!condition.calls("=") && !matchesNulls) || isVolatile(condition)) return std::nullopt;
  ExpressionPtr a = condition.arguments[0], b = condition.arguments[1];
  if (!readsOnly(*a, left)) std::swap(a, b);
  // Two rows with a NULL field are not equal, and numbers of two types do not pack alike.
  const Type& type = a->type;
  const bool packAlike = type == b->type || type.isString() || type.isBytes() ||
                         (type.isTimestamp() && type.kind == b->type.kind);
  if (!readsOnly(*a, left) || !readsOnly(*b, right) || a->isConstant() || b->isConstant() ||
      !packAlike || (type.isNested() && !matchesNulls))
    return std::nullopt;
  return JoinKey{a, b, matchesNulls};
}

std::optional<TimeBound> JoinSides::boundIn(const Expression& condition) const {
  bool isLess = condition.calls("<") || condition.calls("<="),
       isGreater = condition.calls(">") || condition.calls(">=");
  if (!isLess && !isGreater && !condition.calls("=")) return std::nullopt;
  std::optional<ShiftedTime> a = shiftedTimeOf(*condition.arguments[0]),
                             b = shiftedTimeOf(*condition.arguments[1]);
  if (a && b && !right.contains(a->column)) {
    std::swap(a, b);
    std::swap(isLess, isGreater);
  }
  if (!a || !b || !right.contains(a->column) || !left.contains(b->column)) return std::nullopt;
  const Duration distance = b->shift - a->shift,
                 margin = condition.calls("<") || condition.calls(">") ? tick : Duration{};
  TimeBound bound{b->column, a->column};
  if (!isLess) bound.lower = distance + margin;
  if (!isGreater) bound.upper = distance - margin;
  return bound;
}

}  // namespace weir::sql
