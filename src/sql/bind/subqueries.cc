#include "sql/bind/subqueries.h"

#include <algorithm>

namespace weir::sql {
namespace {

using Kind = syntax::Term::Kind;

bool hasOneRowAtMost(const Relation& relation) {
  if (const auto* aggregate = relation.as<Aggregate>()) return aggregate->keys.empty();
  if (const auto* values = relation.as<Values>()) return values->rows.size() <= 1;
  if (const auto* top = relation.as<Top>()) return top->count && *top->count - top->skip <= 1;
  return (relation.as<Project>() != nullptr || relation.as<Filter>() != nullptr) &&
         hasOneRowAtMost(*relation.inputs[0]);
}

class SubqueryJoin {
 public:
  SubqueryJoin(Binder& binder, const Subquery& subquery)
      : binder_(binder), subquery_(subquery), span_(subquery.term->span) {}

  /// Keeps the rows for which it is true, or those for which it is false.
  RelationPtr filter(RelationPtr outer, bool wanted) const {
    outer = join(outer, filtered(subquery_.rows.relation, matches()),
                 wanted ? JoinType::Semi : JoinType::Anti);
    for (const ExpressionPtr& doubt : wanted ? Expressions() : doubts())
      outer = join(outer, filtered(subquery_.rows.relation, {doubt}), JoinType::Anti);
    return outer;
  }

  RelationPtr addResult(RelationPtr outer) const {
    const ExpressionPtr result =
        subquery_.term->kind == Kind::Subquery ? addScalar(outer) : addTruth(outer);
    return projected(outer, {{subquery_.result, result}});
  }

 private:
  RelationPtr join(const RelationPtr& outer, const RelationPtr& inner, JoinType type) const {
    return joinCorrelated(binder_, outer, inner, subquery_.firstColumn, type, span_);
  }

  ExpressionPtr column(std::size_t index) const {
    return binder_.columns.read(subquery_.rows.columns[index].id, subquery_.term->query->span);
  }

  Expressions matches() const {
    Expressions conditions;
    for (const ExpressionPtr& operand : subquery_.operands)
      conditions.push_back(
          binder_.call(subquery_.term->name, {operand, column(conditions.size())}, span_));
    return conditions;
  }

  /// With no match, a row that meets one of these makes IN unknown. For one column they need no
  /// comparison of each row with each other.
  Expressions doubts() const {
    if (subquery_.operands.empty()) return {};
    if (subquery_.operands.size() > 1) return {binder_.call("IS NULL", {allOf(matches())}, span_)};
    return {binder_.call("IS NULL", {column(0)}, span_),
            binder_.call("IS NULL", {subquery_.operands[0]}, span_)};
  }

  void addAggregate(RelationPtr& outer, const RelationPtr& rows,
                    std::vector<AggregateCall> calls) const {
    outer = join(outer, binder_.make(Aggregate{.calls = std::move(calls)}, {rows}, span_),
                 JoinType::Left);
  }

  AggregateCall counting() const {
    return {.result = binder_.columns.add("rows", Type::BigInt), .span = span_};
  }

  /// The rows are counted for all keys, but several are an error only where an outer row asks.
  ExpressionPtr addOnlyRow(RelationPtr& outer) const {
    const Type type = column(0)->type;
    const AggregateCall count = counting(), value{.function = AggregateCall::Function::Single,
                                                  .result = binder_.columns.add("subquery", type),
                                                  .argument = column(0)->column,
                                                  .keepsNulls = true,
                                                  .span = span_};
    addAggregate(outer, subquery_.rows.relation, {count, value});
    const auto check = [](std::span<const Value* const> given, Value& result) {
      if (!given[0]->isNull() && given[0]->integer() > 1)
        throw DataError("the subquery gives more than one row");
      result = *given[1];
    };
    return callOwn(
        {"ONLY_ROW", {Type::BigInt, type}, type, check},
        {binder_.columns.read(count.result, span_), binder_.columns.read(value.result, span_)},
        {span_});
  }

  ExpressionPtr addScalar(RelationPtr& outer) const {
    const RelationPtr& rows = subquery_.rows.relation;
    if (!hasOneRowAtMost(*rows)) return addOnlyRow(outer);
    // A column of its own is NULL where there is no row, which one of the outer query would not be.
    const ColumnId own = binder_.columns.add("subquery", column(0)->type);
    outer = join(outer, projected(rows, {{own, column(0)}}), JoinType::Left);
    return binder_.columns.read(own, span_);
  }

  ExpressionPtr addTruth(RelationPtr& outer) const {
    const auto exists = [&](const Expressions& conditions) {
      const AggregateCall count = counting();
      addAggregate(outer, filtered(subquery_.rows.relation, conditions), {count});
      return binder_.call(">",
                          {binder_.columns.read(count.result, span_),
                           constantOf(Value::ofInteger(0), Type::BigInt)},
                          span_);
    };
    Expressions branches{exists(matches()), constantOf(Value::ofBoolean(true), Type::Boolean)};
    for (const ExpressionPtr& doubt : doubts())
      branches.insert(branches.end(), {exists({doubt}), constantOf({}, Type::Boolean)});
    branches.push_back(constantOf(Value::ofBoolean(false), Type::Boolean));
    return binder_.call("CASE", branches, span_);
  }

  Binder& binder_;
  const Subquery& subquery_;
  Span span_;
};

}  // namespace

RelationPtr joinSubqueries(Binder& binder, RelationPtr input,
                           const std::vector<Subquery>& subqueries) {
  for (const Subquery& subquery : subqueries)
    input = SubqueryJoin(binder, subquery).addResult(input);
  return input;
}

RelationPtr filterBy(Binder& binder, RelationPtr input, const ExpressionPtr& condition,
                     std::vector<Subquery> subqueries) {
  Expressions conjuncts, rest;
  addConjuncts(condition, conjuncts);
  // EXISTS and IN need no column if they are conditions by themselves.
  std::vector<std::pair<Subquery, bool>> tests;
  for (const ExpressionPtr& conjunct : conjuncts) {
    const bool isNegated = conjunct->calls("NOT");
    const Expression& inner = isNegated ? *conjunct->arguments[0] : *conjunct;
    const auto found = std::ranges::find(subqueries, inner.column, &Subquery::result);
    if (inner.isColumn() && found != subqueries.end() && found->term->kind != Kind::Subquery) {
      tests.emplace_back(*found, !isNegated);
      subqueries.erase(found);
    } else {
      rest.push_back(conjunct);
    }
  }
  input = filtered(joinSubqueries(binder, input, subqueries), rest);
  for (const auto& [subquery, wanted] : tests)
    input = SubqueryJoin(binder, subquery).filter(input, wanted);
  return input;
}

}  // namespace weir::sql
