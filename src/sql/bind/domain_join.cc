// Joins any correlated subquery, by answering it for each distinct value of the outer columns that
// it reads. Those values are its domain, and each of its rows has a copy of the one that it is for.

#include <algorithm>
#include <ranges>

#include "sql/bind/subqueries.h"
#include "sql/plan/rename_columns.h"

namespace weir::sql {
namespace {

class DomainJoin {
 public:
  DomainJoin(Binder& binder, RelationPtr outer, const Span& span)
      : binder_(binder), outer_(std::move(outer)), available_(columnsOf(*outer_)), span_(span) {}

  RelationPtr join(const RelationPtr& inner, JoinType type) {
    if (!findDependents(*inner)) return binder_.make(Join{type}, {outer_, inner}, span_);
    source_ = sourceOfDomain(outer_, domain_, type, span_);
    const ForEach rows = forEach(inner);
    Renaming same;
    for (const ColumnId column : domain_) same[column] = column;
    return binder_.make(Join{type, equalities(same, rows.copies)}, {outer_, rows.relation}, span_);
  }

 private:
  /// The rows for all values of the domain.
  struct ForEach {
    RelationPtr relation;
    /// By the outer column.
    Renaming copies;
  };

  bool findDependents(const Relation& relation) {
    bool depends = false;
    for (const ColumnId column : readsOf(relation)) {
      if (!available_.contains(column)) continue;
      domain_.insert(column);
      depends = true;
    }
    for (const RelationPtr& input : relation.inputs) depends = findDependents(*input) || depends;
    if (depends) dependents_.insert(&relation);
    return depends;
  }
  bool depends(const RelationPtr& relation) const { return dependents_.contains(relation.get()); }

  ColumnId addLike(ColumnId column) const {
    return binder_.columns.add(binder_.columns.nameOf(column), binder_.columns.typeOf(column));
  }

  static ColumnIds copiesIn(const ForEach& rows) {
    ColumnIds copies;
    for (const auto& entry : rows.copies) copies.push_back(entry.second);
    return copies;
  }

  Expressions equalities(const Renaming& left, const Renaming& right) const {
    Expressions conditions;
    for (const ColumnId column : domain_)
      conditions.push_back(binder_.call("IS NOT DISTINCT FROM",
                                        {binder_.columns.read(left.at(column), span_),
                                         binder_.columns.read(right.at(column), span_)},
                                        span_));
    return conditions;
  }

  ForEach domain() const {
    ForEach values;
    std::vector<Definition> definitions;
    for (const ColumnId column : domain_)
      definitions.push_back(
          {values.copies[column] = addLike(column), binder_.columns.read(column, span_)});
    values.relation =
        binder_.make(Aggregate{copiesIn(values)}, {projected(source_, definitions)}, span_);
    return values;
  }

  ForEach forEach(const RelationPtr& relation) const {
    if (!depends(relation)) {
      const ForEach values = domain();
      return {binder_.make(Join{}, {values.relation, relation}, span_), values.copies};
    }
    if (const auto* values = relation->as<Values>()) return valuesForEach(*values);
    if (relation->as<Join>() != nullptr) return joinForEach(*relation);
    if (const auto* all = relation->as<Union>()) {
      std::vector<ForEach> parts;
      parts.reserve(relation->inputs.size());
      for (const RelationPtr& input : relation->inputs) parts.push_back(forEach(input));
      return unite(*all, parts);
    }
    if (relation->as<Match>() != nullptr || relation->as<ReadWatermark>() != nullptr)
      refuse(*relation);
    ForEach rows = forEach(relation->inputs[0]);
    Relation::Operation operation = withReadsRenamed(relation->operation, rows.copies);
    auto* const aggregate = std::get_if<Aggregate>(&operation);
    const bool hasRowForEach = aggregate != nullptr && aggregate->keys.empty();
    std::vector<Definition> results =
        hasRowForEach ? resultsAfterLeftJoin(binder_, *aggregate) : std::vector<Definition>();
    if (ColumnIds* const keys = keysOf(operation)) {
      for (const ColumnId copy : copiesIn(rows)) {
        if (std::ranges::count(*keys, copy) == 0) keys->push_back(copy);
      }
    }
    if (auto* const top = std::get_if<Top>(&operation)) top->isClause = false;
    rows.relation = makeRelation({operation, {rows.relation}, relation->span, relation->ttl});
    if (!hasRowForEach) return rows;
    const ForEach values = domain();
    const Join join{JoinType::Left, equalities(values.copies, rows.copies)};
    return {
        projected(binder_.make(join, {values.relation, rows.relation}, span_), std::move(results)),
        values.copies};
  }

  /// Null if it takes rows one by one.
  static ColumnIds* keysOf(Relation::Operation& operation) {
    if (auto* aggregate = std::get_if<Aggregate>(&operation)) return &aggregate->keys;
    if (auto* top = std::get_if<Top>(&operation)) return &top->partition;
    if (auto* over = std::get_if<Over>(&operation)) return &over->partition;
    auto* const windows = std::get_if<Windowing>(&operation);
    return windows != nullptr && windows->kind == Windowing::Kind::Session ? &windows->partition
                                                                           : nullptr;
  }

  ForEach valuesForEach(const Values& values) const {
    Union all{values.columns};
    std::vector<ForEach> parts;
    for (const Expressions& row : values.rows) {
      ForEach& part = parts.emplace_back(domain());
      ColumnIds& source = all.sources.emplace_back();
      std::vector<Definition> cells;
      for (const ExpressionPtr& cell : row)
        source.push_back(binder_.define(withReadsRenamed(cell, part.copies), cells));
      part.relation = projected(part.relation, cells);
    }
    return unite(all, parts);
  }

  ForEach unite(Union all, const std::vector<ForEach>& parts) const {
    ForEach united;
    for (const ColumnId column : domain_)
      all.columns.push_back(united.copies[column] = addLike(column));
    std::vector<RelationPtr> inputs;
    for (const ForEach& part : parts) {
      ColumnIds& source = all.sources[inputs.size()];
      for (ColumnId& column : source)
        column = domain_.contains(column) ? part.copies.at(column) : column;
      std::ranges::copy(copiesIn(part), std::back_inserter(source));
      inputs.push_back(part.relation);
    }
    united.relation = binder_.make(std::move(all), std::move(inputs), span_);
    return united;
  }

  /// A side whose rows are never given by themselves needs no copies, unless it reads them.
  ForEach joinForEach(const Relation& relation) const {
    using enum JoinType;
    Join join = *relation.as<Join>();
    const std::vector<RelationPtr>& sides = relation.inputs;
    if (join.takesVersions() && depends(sides[1])) refuse(relation);
    const bool onRight = depends(sides[1]) || join.type == Right || join.type == Full;
    const bool onLeft = depends(sides[0]) || !onRight || (join.type != Inner && join.type != Right);
    const ForEach left = onLeft ? forEach(sides[0]) : ForEach{sides[0]},
                  right = onRight ? forEach(sides[1]) : ForEach{sides[1]};
    Renaming copies = onLeft && join.type != Right ? left.copies : right.copies;
    for (ExpressionPtr& condition : join.conditions)
      condition = withReadsRenamed(condition, copies);
    if (onLeft && onRight)
      std::ranges::copy(equalities(left.copies, right.copies), std::back_inserter(join.conditions));
    std::vector<Definition> merged;
    for (const ColumnId column : join.type == Full ? domain_ : ColumnSet()) {
      const Expressions both{binder_.columns.read(left.copies.at(column)),
                             binder_.columns.read(right.copies.at(column))};
      copies[column] = binder_.define(binder_.call("COALESCE", both, span_), merged,
                                      binder_.columns.nameOf(column));
    }
    return {projected(
                makeRelation({join, {left.relation, right.relation}, relation.span, relation.ttl}),
                merged),
            copies};
  }

  [[noreturn]] void refuse(const Relation& relation) const {
    throw Mistake(relation.span.source != nullptr ? relation.span : span_,
                  "this part of a subquery cannot depend on the row of the query around it",
                  "use that row in the subquery's own WHERE, or write a join");
  }

  Binder& binder_;
  RelationPtr outer_, source_;
  ColumnSet available_, domain_;
  /// The operators that read the domain, and those above them.
  std::set<const Relation*> dependents_;
  Span span_;
};

/// Whether its rows, or their values in the `wanted` columns, come of a volatile function.
bool dependsOnChance(const Relation& relation, ColumnSet wanted) {
  bool depends = false;
  const auto note = [&](const Expression& expression) {
    depends = depends || isVolatile(expression);
    wanted.merge(readsOf(expression));
  };
  // A condition on the clock would seldom come out differently, so only chance counts there.
  const auto noteCondition = [&](const Expression& condition) {
    depends = depends || contains(condition, [](const Expression& part) {
                return part.isVolatile && (part.type.isNumber() || part.type.isString());
              });
  };
  if (const auto* project = relation.as<Project>()) {
    for (const Definition& each : project->definitions | std::views::reverse) {
      if (wanted.contains(each.column)) note(*each.expression);
    }
  } else if (const auto* values = relation.as<Values>()) {
    for (const Expressions& row : values->rows) {
      for (const ExpressionPtr& cell : row) note(*cell);
    }
  } else {
    if (const auto* filter = relation.as<Filter>()) noteCondition(*filter->condition);
    if (const auto* join = relation.as<Join>()) noteCondition(*allOf(join->conditions));
    wanted.merge(readsOf(relation));
  }
  return depends || std::ranges::any_of(relation.inputs, [&](const RelationPtr& input) {
           return dependsOnChance(*input, wanted);
         });
}

}  // namespace

RelationPtr sourceOfDomain(RelationPtr outer, const ColumnSet& columns, JoinType type,
                           const Span& span) {
  for (;; outer = outer->inputs[0]) {
    const auto* join = outer->as<Join>();
    // A subquery could fail on rows that are dropped, but conditions have no order among them.
    const bool canPass = join == nullptr ? outer->as<Project>() != nullptr
                                         : join->type == JoinType::Left ||
                                               std::min(join->type, type) >= JoinType::Semi;
    if (!canPass || !std::ranges::includes(columnsOf(*outer->inputs[0]), columns)) break;
  }
  if (dependsOnChance(*outer, columns))
    throw Mistake(span,
                  "such a subquery reads the rows around it twice, and they would not be the same",
                  "compare by = alone, or first write the rows with RAND, UUID or NOW to a table");
  return outer;
}

std::vector<Definition> resultsAfterLeftJoin(Binder& binder, Aggregate& aggregate) {
  std::vector<Definition> results;
  for (AggregateCall& call : aggregate.calls) {
    const Type type = binder.columns.typeOf(call.result);
    const ColumnId shown =
        std::exchange(call.result, binder.columns.add(binder.columns.nameOf(call.result), type));
    ExpressionPtr value = binder.columns.read(call.result, call.span);
    if (call.function == AggregateCall::Function::Count)
      value = binder.call("COALESCE", {value, constantOf(Value::ofInteger(0), type)}, call.span);
    results.push_back({shown, value});
  }
  return results;
}

RelationPtr joinByDomain(Binder& binder, const RelationPtr& outer, const RelationPtr& inner,
                         JoinType type, const Span& span) {
  return DomainJoin(binder, outer, span).join(inner, type);
}

}  // namespace weir::sql
