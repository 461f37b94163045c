#include <algorithm>
#include <set>

#include "sql/plan/rewrites.h"

namespace weir::sql {
namespace {

/// Rows that an operator drops must not reach a condition that could fail on them.
bool canMove(const Expression& condition) {
  return !contains(condition,
                   [](const Expression& part) { return part.mayFail || part.isVolatile; });
}

/// Moves out those that can go to an input with these columns.
Expressions takeFor(Expressions& conditions, const ColumnSet& columns) {
  Expressions taken;
  std::erase_if(conditions, [&](const ExpressionPtr& condition) {
    const bool moves = canMove(*condition) && readsOnly(*condition, columns);
    if (moves) taken.push_back(condition);
    return moves;
  });
  return taken;
}

void append(Expressions& conditions, const Expressions& more) {
  conditions.insert(conditions.end(), more.begin(), more.end());
}

/// Whether it is sure to be NULL if all those columns are.
bool isNullWith(const Expression& expression, const ColumnSet& nulls) {
  if (expression.isColumn()) return nulls.contains(expression.column);
  static const std::set<std::string> strict{
      "=", "<>", "<",  "<=",  ">",    ">=",   "+",     "-",     "*",
      "/", "%",  "||", "NOT", "LIKE", "CAST", "UPPER", "LOWER", "ABS"};
  const auto isNull = [&](const ExpressionPtr& part) { return isNullWith(*part, nulls); };
  // Rows with NULLs may still be known to differ.
  if (expression.arguments.empty() || !expression.arguments[0]->type.parts.empty()) return false;
  return expression.calls("IN") ? isNull(expression.arguments[0])
                                : strict.contains(expression.name) &&
                                      std::ranges::any_of(expression.arguments, isNull);
}

bool rejects(const Expression& condition, const ColumnSet& nulls) {
  const Expressions& parts = condition.arguments;
  const auto partRejects = [&](const ExpressionPtr& part) { return rejects(*part, nulls); };
  if (condition.calls("AND") || condition.calls("IS TRUE"))
    return std::ranges::any_of(parts, partRejects);
  if (condition.calls("OR")) return std::ranges::all_of(parts, partRejects);
  if (condition.calls("NOT") && parts[0]->calls("IS NULL"))
    return isNullWith(*parts[0]->arguments[0], nulls);
  return isNullWith(condition.calls("IS NOT NULL") ? *parts[0] : condition, nulls);
}

/// An outer join need not pad the rows that the conditions above it drop.
JoinType narrowed(JoinType type, const Expression& above, const ColumnSet& left,
                  const ColumnSet& right) {
  using enum JoinType;
  if (type != Left && type != Right && type != Full) return type;
  const bool keepsLeft = type != Right && !rejects(above, right),
             keepsRight = type != Left && !rejects(above, left);
  return keepsLeft ? (keepsRight ? Full : Left) : keepsRight ? Right : Inner;
}

RelationPtr pushDown(const RelationPtr& relation, Expressions conditions);

RelationPtr pushIntoJoin(const Relation& relation, Expressions above) {
  using enum JoinType;
  Join join = *relation.as<Join>();
  const ColumnSet left = columnsOf(*relation.inputs[0]), right = columnsOf(*relation.inputs[1]);
  join.type = narrowed(join.type, *allOf(above), left, right);
  // An as-of join picks a version by its own conditions, and only then do the others count.
  if (join.type == Inner && !join.isAsOf) {
    std::erase_if(above, [&](const ExpressionPtr& condition) {
      if (!isVolatile(*condition)) join.conditions.push_back(condition);
      return !isVolatile(*condition);
    });
  }
  Expressions toLeft, toRight;
  if (join.type == Inner || join.type == Right || join.type == Semi)
    toLeft = takeFor(join.conditions, left);
  if (join.type != Right && join.type != Full) {
    append(toLeft, takeFor(above, left));
    if (!join.takesVersions()) toRight = takeFor(join.conditions, right);
  }
  if (join.type == Right) toRight = takeFor(above, right);
  return filtered(
      makeRelation({join,
                    {pushDown(relation.inputs[0], toLeft), pushDown(relation.inputs[1], toRight)},
                    relation.span,
                    relation.ttl}),
      above);
}

RelationPtr pushIntoUnion(const Relation& relation, Expressions conditions) {
  const Union& all = *relation.as<Union>();
  const Expressions moved = takeFor(conditions, columnsOf(relation));
  std::vector<RelationPtr> inputs;
  for (const ColumnIds& source : all.sources) {
    Expressions own = moved;
    for (ExpressionPtr& condition : own) {
      condition = substitute(condition, [&](const Expression& column) {
        const auto place = std::ranges::find(all.columns, column.column) - all.columns.begin();
        return columnOf(source[place], column.type, column.span);
      });
    }
    inputs.push_back(pushDown(relation.inputs[inputs.size()], own));
  }
  return filtered(withInputs(relation, inputs), conditions);
}

/// The columns on which a condition may as well be tested before the operator.
ColumnSet transparentColumnsOf(const Relation& relation) {
  const auto setOf = [](const ColumnIds& columns) {
    return ColumnSet(columns.begin(), columns.end());
  };
  if (const auto* aggregate = relation.as<Aggregate>()) return setOf(aggregate->keys);
  if (const auto* over = relation.as<Over>()) return setOf(over->partition);
  if (const auto* top = relation.as<Top>()) return setOf(top->partition);
  if (const auto* match = relation.as<Match>()) return setOf(match->partition);
  if (const auto* windows = relation.as<Windowing>();
      windows != nullptr && windows->kind == Windowing::Kind::Session)
    return setOf(windows->partition);
  // Every row has its say in the watermark.
  if (relation.inputs.empty() || relation.as<Watermark>() != nullptr) return {};
  return columnsOf(*relation.inputs[0]);
}

RelationPtr pushDown(const RelationPtr& relation, Expressions conditions) {
  if (const auto* filter = relation->as<Filter>()) {
    // The inner conditions come first, since they may guard the outer.
    Expressions all;
    addConjuncts(filter->condition, all);
    append(all, conditions);
    return pushDown(relation->inputs[0], all);
  }
  if (relation->as<Join>() != nullptr) return pushIntoJoin(*relation, conditions);
  if (relation->as<Union>() != nullptr) return pushIntoUnion(*relation, conditions);
  const ColumnSet columns = conditions.empty() ? ColumnSet() : transparentColumnsOf(*relation);
  const Expressions moved = columns.empty() ? Expressions() : takeFor(conditions, columns);
  return filtered(
      rewriteInputs(*relation, [&](const RelationPtr& input) { return pushDown(input, moved); }),
      conditions);
}

}  // namespace

RelationPtr pushFilters(const RelationPtr& relation) { return pushDown(relation, {}); }

}  // namespace weir::sql
