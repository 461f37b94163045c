// Whole queries: WITH, VALUES and the set operators.

#include <algorithm>
#include <deque>

#include "sql/bind/select.h"
#include "sql/bind/state_ttl.h"
#include "sql/bind/terms.h"

namespace weir::sql {
namespace {

/// The type of both. `column` is from 0.
Type widened(const Type& sofar, const Type& next, std::size_t column, const Span& span) {
  if (const std::optional<Type> common = commonType(sofar, next)) return *common;
  throw Mistake(span,
                "column " + std::to_string(column + 1) + " is " + next.text() + " here, but " +
                    sofar.text() + " before",
                "convert one of them with CAST");
}

void checkWidth(std::size_t width, std::size_t wanted, const Span& span) {
  if (width != wanted)
    throw Mistake(span, "this has " + std::to_string(width) +
                            " columns, but what precedes it has " + std::to_string(wanted));
}

/// An array of so many NULLs, to repeat a row by.
void repeats(std::span<const Value* const> count, Value& result) {
  result.editItems().resize(
      static_cast<std::size_t>(std::max<std::int64_t>(count[0]->integer(), 0)));
  for (Value& item : result.editItems()) item.setNull();
}

}  // namespace

RelationPtr Binder::make(Relation::Operation operation, std::vector<RelationPtr> inputs,
                         const Span& span) const {
  return makeRelation({std::move(operation), std::move(inputs), span, ttl_});
}

ColumnId Binder::define(const ExpressionPtr& expression, std::vector<Definition>& definitions,
                        std::string name) {
  if (expression->isColumn()) return expression->column;
  if (name.empty()) name = expression->span.text();
  return definitions
      .emplace_back(Definition{columns.add(std::move(name), expression->type), expression})
      .column;
}

void Binder::spend(const Span& span) {
  constexpr std::size_t stepsMax = 300'000;
  if (++steps_ <= stepsMax) return;
  throw Mistake(span,
                "the statement is too large: with its views written out, it has more than " +
                    std::to_string(stepsMax) + " parts",
                "put long lists in tables, and write some results to tables");
}

Duration Binder::duration(const syntax::Term& term, const char* what, bool mayBeNegative) {
  const ExpressionPtr value = TermBinder{*this, {}, what}.bind(term);
  if (!value->isConstant() || value->value.isNull() || !value->type.is(Type::DayInterval)) {
    throw Mistake(term.span, what + std::string(" must be an interval of days or less"),
                  "as in INTERVAL '10' MINUTE");
  }
  constexpr std::chrono::milliseconds longest = std::chrono::years(100);
  const std::chrono::milliseconds length(value->value.integer());
  if (length > longest || length < (mayBeNegative ? -longest : longest.zero()))
    throw Mistake(term.span, what + std::string(mayBeNegative ? " must be within 100 years"
                                                              : " must be from 0 to 100 years"));
  return length;
}

std::int64_t Binder::count(const syntax::Term& term, const char* what) {
  const ExpressionPtr value = TermBinder{*this, {}, what}.bind(term);
  if (!value->isConstant() || value->value.isNull() || !value->type.isInteger() ||
      value->value.integer() < 0)
    throw Mistake(term.span, what + std::string(" must be a whole number, 0 or more"));
  // So two of them can be added.
  return std::min(value->value.integer(), INT64_MAX / 4);
}

Bound Binder::query(const syntax::Query& query, const Scope* outer, bool sorted) {
  constexpr int depthMax = 200;
  spend(query.span);
  if (++depth_ > depthMax)
    throw Mistake(query.span, "queries and views lie more than 200 levels deep here",
                  "see whether a view reads itself");
  const CommonTable* const visible = commonTables_;
  std::deque<CommonTable> own;
  for (const syntax::NamedQuery& table : query.with)
    commonTables_ = &own.emplace_back(CommonTable{&table, commonTables_, outer});
  const std::optional<Duration> usualTtl = ttl_;

  Bound result;
  if (const auto* select = std::get_if<syntax::Select>(&query.body)) {
    if (!query.stateTtls.empty()) ttl_ = hintedTtl(query.stateTtls, select->from.get(), usualTtl);
    const Bound input =
        select->from ? from(*select->from, outer) : Bound{make(Values{{}, {{}}}, {}, query.span)};
    result = bindSelect(*this, *select, query, input, outer, sorted);
  } else {
    const bool hasClauses = !query.orderBy.empty() || query.limit || query.offset;
    if (const auto* inner = std::get_if<syntax::QueryPtr>(&query.body)) {
      result = this->query(**inner, outer, sorted && query.orderBy.empty());
    } else if (const auto* list = std::get_if<syntax::ValuesList>(&query.body)) {
      result = values(*list, outer, query.span);
    } else {
      result = setOperation(std::get<syntax::SetOperation>(query.body), outer, query.span);
    }
    const auto star =
        std::make_shared<const syntax::Term>(syntax::Term{syntax::Term::Kind::Star, query.span});
    if (hasClauses) result = bindSelect(*this, {.items = {{star}}}, query, result, outer, sorted);
  }
  ttl_ = usualTtl;
  commonTables_ = visible;
  --depth_;
  return result;
}

Bound Binder::view(const syntax::NamedQuery& view, const Scope* outer) {
  return renamed(query(*view.query, outer), view.path.back().text, view.columns);
}

Bound Binder::values(const syntax::ValuesList& list, const Scope* outer, const Span& span) {
  const Scope scope{{}, outer};
  const TermBinder terms{*this, scope, "VALUES"};
  Values table;
  std::vector<Type> types(list.rows[0].size());
  for (const syntax::Terms& row : list.rows) {
    checkWidth(row.size(), types.size(), row[0]->span);
    Expressions& cells = table.rows.emplace_back();
    for (std::size_t i = 0; i < row.size(); ++i)
      types[i] = widened(types[i], cells.emplace_back(terms.bind(*row[i]))->type, i, row[i]->span);
  }
  Bound result;
  for (std::size_t i = 0; i < types.size(); ++i) {
    const std::string name = "EXPR$" + std::to_string(i);
    result.columns.push_back({name, table.columns.emplace_back(columns.add(name, types[i]))});
    for (Expressions& cells : table.rows) cells[i] = convert(cells[i], types[i]);
  }
  result.relation = make(std::move(table), {}, span);
  return result;
}

Bound Binder::setOperation(const syntax::SetOperation& operation, const Scope* outer,
                           const Span& span) {
  std::vector<Bound> operands;
  std::vector<Type> types;
  for (const syntax::QueryPtr& operand : operation.operands) {
    const NamedColumns& own = operands.emplace_back(query(*operand, outer)).columns;
    types.resize(operands[0].columns.size());
    checkWidth(own.size(), types.size(), operand->span);
    for (std::size_t i = 0; i < own.size(); ++i)
      types[i] = widened(types[i], columns.typeOf(own[i].id), i, operand->span);
  }
  for (Bound& operand : operands) {
    std::vector<Definition> conversions;
    for (std::size_t i = 0; i < types.size(); ++i) {
      NamedColumn& column = operand.columns[i];
      column.id =
          define(convert(columns.read(column.id, span), types[i]), conversions, column.name);
    }
    operand.relation = projected(operand.relation, conversions);
  }
  if (operation.kind != syntax::SetOperation::Kind::Union)
    return countedSet(std::move(operands), operation, span);
  const Bound all = unionAll(std::move(operands), span);
  return operation.keepsAll ? all : distinct(*this, all, span);
}

Bound Binder::unionAll(std::vector<Bound> operands, const Span& span) {
  Union all;
  Bound result;
  std::vector<RelationPtr> inputs;
  for (const NamedColumn& column : operands[0].columns)
    result.columns.push_back({column.name, all.columns.emplace_back(columns.add(
                                               column.name, columns.typeOf(column.id)))});
  for (const Bound& operand : operands) {
    all.sources.push_back(operand.ids());
    inputs.push_back(operand.relation);
  }
  result.relation = make(std::move(all), std::move(inputs), span);
  return result;
}

/// INTERSECT and EXCEPT count how often each side has a row.
Bound Binder::countedSet(std::vector<Bound> operands, const syntax::SetOperation& operation,
                         const Span& span) {
  const auto whole = [](std::int64_t number) {
    return constantOf(Value::ofInteger(number), Type::BigInt);
  };
  for (Bound& operand : operands) {
    std::vector<Definition> side;
    operand.columns.push_back(
        {"side", define(&operand == operands.data() ? whole(1) : whole(0), side, "side")});
    operand.relation = projected(operand.relation, side);
  }
  Bound result = unionAll(std::move(operands), span);
  const ColumnId side = result.columns.back().id, inBoth = columns.add("rows", Type::BigInt),
                 inLeft = columns.add("left rows", Type::BigInt);
  result.columns.pop_back();
  const Aggregate counts{result.ids(),
                         {{.result = inBoth}, {AggregateCall::Function::Sum, inLeft, side}}};
  result.relation = make(counts, {result.relation}, span);
  ExpressionPtr left = columns.read(inLeft), right = call("-", {columns.read(inBoth), left}, span);
  if (!operation.keepsAll) left = call("LEAST", {left, whole(1)}, span);
  const ExpressionPtr copies = call(
      operation.kind == syntax::SetOperation::Kind::Intersect ? "LEAST" : "-", {left, right}, span);
  result.relation = filtered(result.relation, {call(">", {copies, whole(0)}, span)});
  if (!operation.keepsAll) return result;
  std::vector<Definition> list;
  const ColumnId repeated = define(
      callOwn({"REPEATS", {Type::BigInt}, Type::arrayOf(Type::Boolean), repeats}, {copies}, {span}),
      list, "copies");
  result.relation = make(Unnest{repeated, {columns.add("copy", Type::Boolean)}},
                         {projected(result.relation, list)}, span);
  return result;
}

}  // namespace weir::sql
