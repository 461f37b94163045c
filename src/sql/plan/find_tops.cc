#include <algorithm>

#include "sql/plan/rewrites.h"

namespace weir::sql {
namespace {

/// The greatest rank that a condition such as `rank <= 3` lets through. `isExact` says that it lets
/// all up to that through.
std::optional<std::int64_t> boundOf(const Expression& condition, ColumnId rank, bool& isExact) {
  if (condition.arguments.size() != 2) return std::nullopt;
  const bool isFlipped = condition.arguments[0]->isConstant();
  const Expression &column = *condition.arguments[isFlipped],
                   &bound = *condition.arguments[!isFlipped];
  if (!column.isColumn() || column.column != rank || !bound.isConstant() ||
      !bound.type.isInteger() || bound.value.isNull())
    return std::nullopt;
  const std::int64_t number = bound.value.integer();
  isExact = number > 0 && (!condition.calls("=") || number == 1);
  if (condition.calls("=") || condition.calls(isFlipped ? ">=" : "<=")) return number;
  isExact = number > 1;
  if (condition.calls(isFlipped ? ">" : "<")) return std::max<std::int64_t>(number, 1) - 1;
  return std::nullopt;
}

/// `conditions` hold above it. Those that a `Top` makes true are removed.
RelationPtr findTopsUnder(const RelationPtr& relation, Expressions& conditions) {
  if (const auto* filter = relation->as<Filter>()) {
    const std::size_t above = conditions.size();
    addConjuncts(filter->condition, conditions);
    const RelationPtr input = findTopsUnder(relation->inputs[0], conditions);
    Expressions own(conditions.begin() + static_cast<std::ptrdiff_t>(above), conditions.end());
    conditions.resize(above);
    std::erase(own, nullptr);
    return filtered(input, own);
  }
  if (relation->as<Project>() != nullptr)
    return withInputs(*relation, {findTopsUnder(relation->inputs[0], conditions)});
  if (const auto* join = relation->as<Join>(); join != nullptr && join->type == JoinType::Inner) {
    Join rest = *join;
    const std::size_t above = conditions.size();
    conditions.insert(conditions.end(), rest.conditions.begin(), rest.conditions.end());
    const RelationPtr left = findTopsUnder(relation->inputs[0], conditions);
    const RelationPtr right = join->takesVersions()
                                  ? findTops(relation->inputs[1])
                                  : findTopsUnder(relation->inputs[1], conditions);
    rest.conditions.assign(conditions.begin() + static_cast<std::ptrdiff_t>(above),
                           conditions.end());
    conditions.resize(above);
    std::erase(rest.conditions, nullptr);
    return makeRelation({rest, {left, right}, relation->span, relation->ttl});
  }
  if (const auto* join = relation->as<Join>(); join != nullptr && join->type == JoinType::Left) {
    // In ON, a condition on the right side alone is a filter of that side.
    Join rest = *join;
    const RelationPtr right = join->takesVersions()
                                  ? findTops(relation->inputs[1])
                                  : findTopsUnder(relation->inputs[1], rest.conditions);
    std::erase(rest.conditions, nullptr);
    return makeRelation({rest,
                         {findTopsUnder(relation->inputs[0], conditions), right},
                         relation->span,
                         relation->ttl});
  }
  const auto* over = relation->as<Over>();
  if (over == nullptr || over->calls.size() != 1 ||
      over->calls[0].function != OverCall::Function::RowNumber)
    return rewriteInputs(*relation, findTops);
  Top top{over->partition, over->order, 0, std::nullopt, over->calls[0].call.result};
  for (ExpressionPtr& condition : conditions) {
    bool isExact = false;
    const auto bound = condition ? boundOf(*condition, *top.rank, isExact) : std::nullopt;
    if (!bound) continue;
    top.count = std::clamp<std::int64_t>(*bound, 1, top.count.value_or(INT64_MAX));
    if (isExact) condition = nullptr;
  }
  if (!top.count) return rewriteInputs(*relation, findTops);
  return makeRelation({top, {findTops(relation->inputs[0])}, relation->span, relation->ttl});
}

}  // namespace

RelationPtr findTops(const RelationPtr& relation) {
  Expressions none;
  return findTopsUnder(relation, none);
}

}  // namespace weir::sql
