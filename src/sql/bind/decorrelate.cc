// Turns a correlated subquery into a join, by lifting all that reads the outer row out of it.

#include <algorithm>
#include <ranges>

#include "sql/bind/subqueries.h"

namespace weir::sql {
namespace {

/// A subquery as a relation that reads no outer column, and the rest, which follows the join.
struct Lifted {
  RelationPtr relation;
  Expressions conditions;
  std::vector<Definition> definitions;
  /// It was an aggregate with no keys, which has a row even for an outer row that finds none.
  bool hasRowForEach = false;
  /// In that case, the conditions on that row.
  Expressions having;
};

/// Thrown for a subquery whose conditions cannot pass one of its operators.
struct CannotLift {};

class Decorrelation {
 public:
  Decorrelation(Binder& binder, RelationPtr outer, ColumnId firstColumn, JoinType type,
                const Span& span)
      : binder_(binder),
        outer_(std::move(outer)),
        available_(columnsOf(*outer_)),
        firstColumn_(firstColumn),
        type_(type),
        span_(span) {}

  RelationPtr join(const RelationPtr& inner) {
    Lifted lifted = lift(inner);
    if (lifted.hasRowForEach) {
      const RelationPtr joined = joinOf(lifted, JoinType::Left);
      const ExpressionPtr hasRow = binder_.call("IS TRUE", {allOf(lifted.having)}, span_);
      if (type_ == JoinType::Left) return projected(joined, onlyIf(hasRow, lifted, *inner));
      return filtered(projected(joined, lifted.definitions),
                      {type_ == JoinType::Anti ? binder_.call("NOT", {hasRow}, span_) : hasRow});
    }
    if (type_ >= JoinType::Semi) return joinOf(lifted, type_);
    if (type_ == JoinType::Inner || lifted.definitions.empty())
      return projected(joinOf(lifted, type_), lifted.definitions);
    const ColumnId marker = binder_.columns.add("found", Type::Boolean);
    lifted.relation = projected(lifted.relation, {{marker, allOf({})}});
    return projected(joinOf(lifted, type_), onlyIf(binder_.columns.read(marker), lifted, *inner));
  }

 private:
  RelationPtr joinOf(const Lifted& lifted, JoinType type) const {
    return binder_.make(Join{type, lifted.conditions}, {outer_, lifted.relation}, span_);
  }

  /// The definitions, which are NULL where the subquery has no row.
  std::vector<Definition> onlyIf(const ExpressionPtr& hasRow, const Lifted& lifted,
                                 const Relation& inner) const {
    const ColumnSet shown = columnsOf(inner);
    std::vector<Definition> guarded;
    for (const auto& [column, expression] : lifted.definitions) {
      if (shown.contains(column))
        guarded.push_back(
            {column,
             binder_.call("CASE", {hasRow, expression, constantOf({}, expression->type)}, span_)});
    }
    return guarded;
  }

  bool isOuter(ColumnId column) const {
    return column < firstColumn_ || available_.contains(column);
  }
  bool readsOuter(const Relation& relation) const {
    return std::ranges::any_of(readsOf(relation), [&](ColumnId column) { return isOuter(column); });
  }
  bool readsOuter(const Expression& expression) const {
    return contains(expression, [&](const Expression& part) {
      return part.isColumn() && isOuter(part.column);
    });
  }
  bool readsInner(const Expression& expression) const {
    return contains(expression, [&](const Expression& part) {
      return part.isColumn() && !isOuter(part.column);
    });
  }
  bool isCorrelated(const Relation& relation) const {
    return readsOuter(relation) ||
           std::ranges::any_of(relation.inputs,
                               [&](const RelationPtr& input) { return isCorrelated(*input); });
  }

  ExpressionPtr inlined(const ExpressionPtr& expression, const Lifted& lifted) const {
    return substitute(expression, [&](const Expression& column) -> ExpressionPtr {
      const auto found = std::ranges::find(lifted.definitions, column.column, &Definition::column);
      if (found == lifted.definitions.end()) return nullptr;
      contains(*found->expression, [&](const Expression&) { return binder_.spend(span_), false; });
      return found->expression;
    });
  }

  Lifted lift(const RelationPtr& relation) {
    if (!isCorrelated(*relation)) return {relation};
    if (relation->inputs.empty() || relation->as<Union>() != nullptr) throw CannotLift();
    Lifted lifted = lift(relation->inputs[0]);
    if (const auto* filter = relation->as<Filter>()) {
      Expressions conjuncts;
      addConjuncts(filter->condition, conjuncts);
      lifted.relation = filtered(lifted.relation, liftConditions(conjuncts, lifted));
    } else if (const auto* project = relation->as<Project>()) {
      liftDefinitions(*project, lifted);
    } else if (lifted.hasRowForEach) {
      throw CannotLift();
    } else if (relation->as<Join>() != nullptr) {
      liftJoin(*relation, lifted);
    } else {
      liftPartitioned(*relation, lifted);
    }
    return lifted;
  }

  /// Returns those that stay.
  Expressions liftConditions(const Expressions& conditions, Lifted& lifted) const {
    Expressions own;
    for (const ExpressionPtr& each : conditions) {
      const ExpressionPtr condition = inlined(each, lifted);
      (lifted.hasRowForEach     ? lifted.having
       : readsOuter(*condition) ? lifted.conditions
                                : own)
          .push_back(condition);
    }
    return own;
  }

  void liftDefinitions(const Project& project, Lifted& lifted) const {
    std::vector<Definition> own;
    for (const auto& [column, written] : project.definitions) {
      const ExpressionPtr expression = inlined(written, lifted);
      // It must not fail on rows that the lifted conditions would have dropped.
      const bool isGuarded =
          !lifted.conditions.empty() && contains(*expression, &Expression::mayFail);
      (lifted.hasRowForEach || isGuarded || readsOuter(*expression) ? lifted.definitions : own)
          .push_back({column, expression});
    }
    lifted.relation = projected(lifted.relation, own);
  }

  void liftJoin(const Relation& relation, Lifted& lifted) {
    Join join = *relation.as<Join>();
    const Lifted right = lift(relation.inputs[1]);
    const bool isInner = join.type == JoinType::Inner && !join.takesVersions();
    const bool isRightPlain = right.conditions.empty() && right.definitions.empty();
    if (right.hasRowForEach || (!isInner && !isRightPlain) || join.type == JoinType::Right ||
        join.type == JoinType::Full)
      throw CannotLift();
    lifted.conditions.insert(lifted.conditions.end(), right.conditions.begin(),
                             right.conditions.end());
    lifted.definitions.insert(lifted.definitions.end(), right.definitions.begin(),
                              right.definitions.end());
    const std::size_t before = lifted.conditions.size();
    join.conditions = liftConditions(join.conditions, lifted);
    if (!isInner && lifted.conditions.size() > before) throw CannotLift();
    lifted.relation =
        makeRelation({join, {lifted.relation, right.relation}, relation.span, relation.ttl});
  }

  /// An aggregate, a top or OVER is done for each value that the outer row may have.
  void liftPartitioned(const Relation& relation, Lifted& lifted) {
    Relation::Operation operation = relation.operation;
    auto* const aggregate = std::get_if<Aggregate>(&operation);
    auto* const top = std::get_if<Top>(&operation);
    auto* const over = std::get_if<Over>(&operation);
    ColumnIds* const keys = aggregate ? &aggregate->keys
                            : top     ? &top->partition
                            : over    ? &over->partition
                                      : nullptr;
    const ColumnSet reads = readsOf(relation);
    const bool readsLifted = std::ranges::any_of(
        lifted.definitions, [&](const Definition& each) { return reads.contains(each.column); });
    if (readsOuter(relation) ||
        (keys == nullptr && (readsLifted || relation.as<Unnest>() == nullptr)))
      throw CannotLift();
    if (keys != nullptr) {
      const bool hadNoKeys = aggregate != nullptr && keys->empty();
      if (readsLifted || !addKeys(lifted, *keys)) addDomain(lifted, *keys);
      if (aggregate != nullptr) lifted.definitions.clear();
      if (hadNoKeys) lifted.definitions = resultsAfterLeftJoin(binder_, *aggregate);
      lifted.hasRowForEach = hadNoKeys;
      if (top != nullptr) top->isClause = false;
    }
    lifted.relation = makeRelation({operation, {lifted.relation}, relation.span, relation.ttl});
  }

  /// If each condition equates something inner with something outer, the inner sides become keys.
  bool addKeys(Lifted& lifted, ColumnIds& keys) const {
    Expressions conditions;
    std::vector<Definition> definitions;
    ColumnIds more;
    for (const ExpressionPtr& condition : lifted.conditions) {
      if (!readsInner(*condition)) {
        conditions.push_back(condition);
        continue;
      }
      if (!condition->calls("=") && !condition->calls("IS NOT DISTINCT FROM")) return false;
      Expressions sides = condition->arguments;
      if (readsOuter(*sides[0])) std::swap(sides[0], sides[1]);
      if (readsOuter(*sides[0]) || readsInner(*sides[1])) return false;
      // A subquery may be joined twice, so its own columns must not leave it.
      more.push_back(binder_.columns.add(std::string(sides[0]->span.text()), sides[0]->type));
      definitions.push_back({more.back(), sides[0]});
      conditions.push_back(binder_.call(
          condition->name, {binder_.columns.read(more.back()), sides[1]}, condition->span));
    }
    keys.insert(keys.end(), more.begin(), more.end());
    lifted.relation = projected(lifted.relation, definitions);
    lifted.conditions = conditions;
    return true;
  }

  /// Joins the subquery with the distinct values of the outer columns that it reads.
  void addDomain(Lifted& lifted, ColumnIds& keys) const {
    std::vector<Definition> copies;
    Expressions sameValues;
    ColumnIds domain;
    const auto onDomain = [&](const ExpressionPtr& expression) {
      return substitute(expression, [&](const Expression& column) -> ExpressionPtr {
        if (!isOuter(column.column)) return nullptr;
        if (!available_.contains(column.column)) throw CannotLift();
        for (const Definition& copy : copies) {
          if (copy.expression->column == column.column)
            return binder_.columns.read(copy.column, column.span);
        }
        domain.push_back(binder_.columns.add(binder_.columns.nameOf(column.column), column.type));
        copies.push_back({domain.back(), binder_.columns.read(column.column)});
        const ExpressionPtr copy = binder_.columns.read(domain.back(), column.span);
        sameValues.push_back(
            binder_.call("IS NOT DISTINCT FROM", {copies.back().expression, copy}, span_));
        return copy;
      });
    };
    for (ExpressionPtr& condition : lifted.conditions) condition = onDomain(condition);
    for (Definition& each : lifted.definitions) each.expression = onDomain(each.expression);
    ColumnSet copied;
    for (const Definition& copy : copies) copied.insert(copy.expression->column);
    const RelationPtr values =
        binder_.make(Aggregate{domain},
                     {projected(sourceOfDomain(outer_, copied, type_, span_), copies)}, span_);
    lifted = {projected(binder_.make(Join{JoinType::Inner, lifted.conditions},
                                     {values, lifted.relation}, span_),
                        lifted.definitions),
              sameValues};
    keys.insert(keys.end(), domain.begin(), domain.end());
  }

  Binder& binder_;
  RelationPtr outer_;
  ColumnSet available_;
  ColumnId firstColumn_;
  JoinType type_;
  Span span_;
};

}  // namespace

RelationPtr joinCorrelated(Binder& binder, const RelationPtr& outer, const RelationPtr& inner,
                           ColumnId firstColumn, JoinType type, const Span& span) {
  try {
    return Decorrelation(binder, outer, firstColumn, type, span).join(inner);
  } catch (const CannotLift&) {
    return joinByDomain(binder, outer, inner, type, span);
  }
}

}  // namespace weir::sql
