// The joins of FROM.

#include <algorithm>

#include "sql/bind/terms.h"

namespace weir::sql {
namespace {

Scope scopeOfBoth(const Bound& left, const Bound& right, const syntax::Table& join,
                  const Scope* outer) {
  Scope scope{left.columns, outer};
  for (const NamedColumn& column : right.columns) {
    if (!column.table.empty() &&
        std::ranges::count(left.columns, column.table, &NamedColumn::table) > 0) {
      throw Mistake(join.right->alias ? join.right->alias->span : join.right->span,
                    "two tables are called " + quote(column.table),
                    "give one of them another name with AS");
    }
    scope.columns.push_back(column);
  }
  return scope;
}

std::vector<syntax::Name> commonNamesOf(const Bound& left, const Bound& right, const Span& span) {
  std::vector<syntax::Name> names;
  for (const NamedColumn& column : left.columns) {
    if (!column.isMerged && std::ranges::count(right.columns, column.name, &NamedColumn::name) > 0)
      names.push_back({column.name, span});
  }
  return names;
}

/// Adds the conditions of USING, and puts the merged columns first. Returns their definitions.
std::vector<Definition> mergeColumns(Binder& binder, const std::vector<syntax::Name>& names,
                                     const Bound& left, const Bound& right, Join& join,
                                     NamedColumns& columns) {
  std::vector<Definition> definitions;
  NamedColumns merged;
  for (const syntax::Name& name : names) {
    Expressions sides;
    for (const Bound* side : {&left, &right}) {
      sides.push_back(TermBinder{binder, {side->columns}, "USING"}.bind(
          {.kind = syntax::Term::Kind::Name, .span = name.span, .path = {name}}));
      for (NamedColumn& column : columns)
        column.isMerged |=
            column.id == sides.back()->column && findName({&column.name, 1}, name.text);
    }
    // As in DuckDB, the last column of an as-of join is its time.
    join.conditions.push_back(
        binder.call(join.isAsOf && &name == &names.back() ? ">=" : "=", sides, name.span));
    const ExpressionPtr value = join.type == JoinType::Full
                                    ? binder.call("COALESCE", sides, name.span)
                                    : sides[join.type == JoinType::Right];
    merged.push_back({name.text, binder.define(value, definitions, name.text)});
  }
  columns.insert(columns.begin(), merged.begin(), merged.end());
  return definitions;
}

}  // namespace

Bound Binder::join(const syntax::Table& table, const Scope* outer) {
  const Bound left = from(*table.left, outer);
  if (table.right->isLateral) return lateralJoin(table, left, outer);
  const Bound right = from(*table.right, outer);
  Scope scope = scopeOfBoth(left, right, table, outer);
  Join join{.type = table.joinType, .isAsOf = table.isAsOf};
  if (const syntax::TermPtr& asOf = table.right->asOf) {
    // Older scripts name the processing time of the right table.
    const auto isNamed = [&](const NamedColumn& column) {
      return column.name == asOf->span.text();
    };
    const bool isOfRight =
        std::ranges::none_of(left.columns, isNamed) && std::ranges::any_of(right.columns, isNamed);
    const ExpressionPtr time =
        TermBinder{*this, {(isOfRight ? right : left).columns}, "AS OF"}.bind(*asOf);
    if (!time->isColumn() || !time->type.isTimestamp())
      throw Mistake(asOf->span, "FOR SYSTEM_TIME AS OF takes a time attribute of the left table");
    join.systemTime = time->column;
  }
  if (join.takesVersions() && (join.type == JoinType::Right || join.type == JoinType::Full))
    throw Mistake(table.span, "only left rows look for a version", "write JOIN or LEFT JOIN");
  const std::vector<Definition> merged = mergeColumns(
      *this, table.isNatural ? commonNamesOf(left, right, table.span) : table.usingColumns, left,
      right, join, scope.columns);
  std::vector<Subquery> subqueries;
  const bool isPlain = join.type == JoinType::Inner && !join.takesVersions();
  const TermBinder terms{*this, scope, isPlain ? "ON" : "the ON of such a join",
                         isPlain ? &subqueries : nullptr};
  const ExpressionPtr condition = table.condition ? terms.condition(*table.condition) : allOf({});
  if (subqueries.empty()) addConjuncts(condition, join.conditions);
  RelationPtr relation = make(join, {left.relation, right.relation}, table.span);
  if (!subqueries.empty()) relation = filterBy(*this, relation, condition, subqueries);
  return {projected(relation, merged), join.type >= JoinType::Semi ? left.columns : scope.columns};
}

Bound Binder::lateralJoin(const syntax::Table& table, const Bound& left, const Scope* outer) {
  const bool isLeft = table.joinType == JoinType::Left,
             unnests = table.right->kind == syntax::Table::Kind::Unnest;
  if ((!isLeft && table.joinType != JoinType::Inner) || table.isAsOf || table.isNatural ||
      !table.usingColumns.empty())
    throw Mistake(table.span,
                  "a table that depends on the left row takes an inner or a left join, with ON");
  const Scope leftScope{left.columns, outer};
  const ColumnId firstColumn = columns.next();
  const Bound right = unnests ? unnest(*table.right, leftScope, left.relation, isLeft)
                              : from(*table.right, &leftScope);
  const Scope scope = scopeOfBoth(left, right, table, outer);
  Expressions conditions;
  if (table.condition)
    addConjuncts(TermBinder{*this, scope, "this ON"}.condition(*table.condition), conditions);
  if (unnests && isLeft && !conditions.empty())
    throw Mistake(table.condition->span, "a left join with UNNEST takes only ON TRUE",
                  "filter the collection first");
  const RelationPtr rows = filtered(right.relation, conditions);
  return {unnests
              ? rows
              : joinCorrelated(*this, left.relation, rows, firstColumn, table.joinType, table.span),
          scope.columns};
}

}  // namespace weir::sql
