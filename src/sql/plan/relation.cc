#include "sql/plan/relation.h"

#include <algorithm>

#include "sql/functions/functions.h"

namespace weir::sql {
namespace {

void addAll(ColumnSet& columns, const auto& more) { columns.insert(more.begin(), more.end()); }

void addOptional(ColumnSet& columns, const std::optional<ColumnId>& column) {
  if (column) columns.insert(*column);
}

void addOrder(ColumnSet& columns, const std::vector<SortKey>& order) {
  for (const SortKey& key : order) columns.insert(key.column);
}

/// Adds what an operation reads of its inputs.
struct Reads {
  ColumnSet& columns;

  void operator()(const Scan& /*scan*/) const {}
  void operator()(const Values& values) const {
    for (const Expressions& row : values.rows) {
      for (const ExpressionPtr& cell : row) addAll(columns, readsOf(*cell));
    }
  }
  void operator()(const Project& project) const {
    for (const Definition& each : project.definitions) addAll(columns, readsOf(*each.expression));
    for (const Definition& each : project.definitions) columns.erase(each.column);
  }
  void operator()(const Filter& filter) const { addAll(columns, readsOf(*filter.condition)); }
  void operator()(const Watermark& watermark) const {
    columns.insert(watermark.time);
    addOptional(columns, watermark.claim);
  }
  void operator()(const ReadWatermark& read) const { columns.insert(read.time); }
  void operator()(const Unnest& unnest) const { columns.insert(unnest.collection); }
  void operator()(const Windowing& windows) const {
    columns.insert(windows.time);
    addAll(columns, windows.partition);
  }
  void operator()(const Aggregate& aggregate) const {
    addAll(columns, aggregate.keys);
    for (const AggregateCall& call : aggregate.calls) addAll(columns, call.reads());
    if (aggregate.windows) (*this)(*aggregate.windows);
  }
  void operator()(const Over& over) const {
    addAll(columns, over.partition);
    addOrder(columns, over.order);
    for (const OverCall& each : over.calls) addAll(columns, each.call.reads());
  }
  void operator()(const Top& top) const {
    addAll(columns, top.partition);
    addOrder(columns, top.order);
  }
  void operator()(const Join& join) const {
    for (const ExpressionPtr& condition : join.conditions) addAll(columns, readsOf(*condition));
    addOptional(columns, join.systemTime);
  }
  void operator()(const Union& all) const {
    for (const ColumnIds& source : all.sources) addAll(columns, source);
  }
  void operator()(const Match& match) const {
    addAll(columns, match.partition);
    addOrder(columns, match.order);
    (*this)(match.measures);
    for (const auto& condition : match.conditions) (*this)(condition.second);
  }
  void operator()(const PatternExpressions& expressions) const {
    for (const PatternRead& read : expressions.reads) {
      if (read.call) addAll(columns, read.call->reads());
      if (read.kind <= PatternRead::Kind::Last) columns.insert(read.column);
    }
  }
};

/// Turns the columns of an operation's first input into its own.
struct Gives {
  const Relation& relation;
  ColumnSet& columns;

  void operator()(const Scan& scan) const { addAll(columns, scan.columns); }
  void operator()(const Values& values) const { addAll(columns, values.columns); }
  void operator()(const Project& project) const {
    for (const Definition& each : project.definitions) columns.insert(each.column);
  }
  void operator()(const Filter& /*filter*/) const {}
  void operator()(const Watermark& /*watermark*/) const {}
  void operator()(const ReadWatermark& read) const { columns.insert(read.result); }
  void operator()(const Unnest& unnest) const {
    addAll(columns, unnest.parts);
    addOptional(columns, unnest.ordinal);
  }
  void operator()(const Windowing& windows) const {
    columns.insert({windows.start, windows.end, windows.last});
  }
  void operator()(const Aggregate& aggregate) const {
    addAll(columns, aggregate.keys);
    for (const AggregateCall& call : aggregate.calls) columns.insert(call.result);
    if (aggregate.windows) (*this)(*aggregate.windows);
  }
  void operator()(const Over& over) const {
    for (const OverCall& each : over.calls) columns.insert(each.call.result);
  }
  void operator()(const Top& top) const { addOptional(columns, top.rank); }
  void operator()(const Join& join) const {
    if (join.type < JoinType::Semi) addAll(columns, columnsOf(*relation.inputs[1]));
  }
  void operator()(const Union& all) const { addAll(columns, all.columns); }
  void operator()(const Match& match) const {
    addAll(columns, match.partition);
    for (const Definition& each : match.measures.definitions) columns.insert(each.column);
  }
};

/// An expression may be an operand of several others, so it takes each only once.
void addUnseenConjuncts(const ExpressionPtr& condition, Expressions& conjuncts,
                        std::set<const Expression*>& seen) {
  if (!seen.insert(condition.get()).second) return;
  if (condition->calls("AND")) {
    for (const ExpressionPtr& operand : condition->arguments)
      addUnseenConjuncts(operand, conjuncts, seen);
  } else if (!condition->isConstant() || !condition->value.isTrue()) {
    conjuncts.push_back(condition);
  }
}

}  // namespace

ColumnId Columns::add(std::string name, Type type) {
  all_.emplace_back(std::move(name), std::move(type));
  return next() - 1;
}

RelationPtr makeRelation(Relation relation) {
  constexpr std::size_t depthMax = 600, sizeMax = 5000;
  relation.depth = relation.size = 1;
  for (const RelationPtr& input : relation.inputs) {
    relation.depth = std::max(relation.depth, input->depth + 1);
    relation.size += input->size;
  }
  if (relation.depth > depthMax || relation.size > sizeMax) {
    throw Mistake(relation.span,
                  "the query's plan is too large: it may have " + std::to_string(sizeMax) +
                      " steps, and " + std::to_string(depthMax) + " in a row",
                  "a view counts each time that it is used, so write some results to tables");
  }
  return std::make_shared<const Relation>(std::move(relation));
}

RelationPtr withInputs(const Relation& relation, std::vector<RelationPtr> inputs) {
  return makeRelation({relation.operation, std::move(inputs), relation.span, relation.ttl});
}

RelationPtr filtered(RelationPtr input, const Expressions& conditions) {
  if (conditions.empty()) return input;
  return makeRelation({Filter{allOf(conditions)}, {std::move(input)}, conditions[0]->span});
}

RelationPtr projected(RelationPtr input, std::vector<Definition> definitions) {
  if (definitions.empty()) return input;
  const Span span = definitions[0].expression->span;
  return makeRelation({Project{std::move(definitions)}, {std::move(input)}, span});
}

ColumnSet columnsOf(const Relation& relation) {
  const bool startsAnew = relation.inputs.empty() || relation.as<Aggregate>() != nullptr ||
                          relation.as<Union>() != nullptr || relation.as<Match>() != nullptr;
  ColumnSet columns = startsAnew ? ColumnSet() : columnsOf(*relation.inputs[0]);
  std::visit(Gives{relation, columns}, relation.operation);
  return columns;
}

ColumnSet readsOf(const Relation& relation) {
  ColumnSet columns;
  std::visit(Reads{columns}, relation.operation);
  return columns;
}

ColumnSet readsOf(const Expression& expression) {
  ColumnSet columns;
  contains(expression, [&](const Expression& part) {
    if (part.isColumn()) columns.insert(part.column);
    return false;
  });
  return columns;
}

bool readsOnly(const Expression& expression, const ColumnSet& columns) {
  return !contains(expression, [&](const Expression& part) {
    return part.isColumn() && !columns.contains(part.column);
  });
}

bool isVolatile(const Expression& expression) {
  return contains(expression, &Expression::isVolatile);
}

void addConjuncts(const ExpressionPtr& condition, Expressions& conjuncts) {
  std::set<const Expression*> seen;
  addUnseenConjuncts(condition, conjuncts, seen);
}

ExpressionPtr allOf(const Expressions& conditions) {
  if (conditions.empty()) return constantOf(Value::ofBoolean(true), Type::Boolean);
  return conditions.size() == 1 ? conditions[0]
                                : callFunction("AND", conditions, {conditions[0]->span});
}

}  // namespace weir::sql
