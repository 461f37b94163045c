#include "sql/bind/grouping.h"

#include <algorithm>

#include "sql/bind/aggregates.h"
#include "sql/plan/rename_columns.h"

namespace weir::sql {
namespace {

bool isGroupWindow(std::string_view name) {
  return name == "TUMBLE" || name == "HOP" || name == "SESSION";
}

ExpressionPtr wholeNumber(std::size_t number, const Type& type) {
  return constantOf(Value::ofInteger(static_cast<std::int64_t>(number)), type);
}

/// The standard gives such an aggregate to the outer query, which is seldom what was meant.
bool readsOuterRowAlone(const ColumnSet& reads, const Scope& scope) {
  const auto isOuter = [&](ColumnId column) {
    for (const Scope* outer = scope.outer; outer != nullptr; outer = outer->outer) {
      if (std::ranges::count(outer->columns, column, &NamedColumn::id) > 0) return true;
    }
    return false;
  };
  return !reads.empty() && std::ranges::all_of(reads, isOuter);
}

}  // namespace

ColumnId ComputedColumns::columnFor(const ExpressionPtr& expression) {
  if (expression->isColumn() || isVolatile(*expression))
    return binder_.define(expression, definitions);
  const auto [place, isNew] = known_.try_emplace(identityOf(*expression) + expression->type.text());
  if (isNew) place->second = binder_.define(expression, definitions);
  return place->second;
}

std::size_t Grouping::indexOf(const ExpressionPtr& key) {
  const std::string identity = identityOf(*key);
  const std::size_t index = std::ranges::find(keys_, identity, &Key::identity) - keys_.begin();
  if (index == keys_.size()) keys_.push_back({key, identity});
  return index;
}

void Grouping::setKeys(const std::vector<syntax::GroupingSets>& elements,
                       const std::function<ExpressionPtr(const syntax::Term&)>& keyOf) {
  constexpr std::size_t setsMax = 256;
  hasKeys_ = !elements.empty();
  for (const syntax::GroupingSets& element : elements) {
    std::vector<std::vector<std::size_t>> product;
    for (const syntax::Terms& terms : element) {
      std::vector<std::size_t> more;
      for (const syntax::TermPtr& term : terms) {
        if (term->kind == syntax::Term::Kind::Call && isGroupWindow(term->name) &&
            element.size() == 1) {
          setWindows(*term);
        } else {
          more.push_back(indexOf(keyOf(*term)));
        }
      }
      for (const auto& set : sets_)
        product.emplace_back(set).insert(product.back().end(), more.begin(), more.end());
      if (product.size() > setsMax)
        throw Mistake(terms.empty() ? Span() : terms[0]->span,
                      "this makes more than 256 grouping sets");
    }
    sets_ = std::move(product);
  }
  if (sets_.size() > 1) set_ = binder_.columns.add("grouping set", Type::Int);
}

std::string Grouping::identityOfWindow(const syntax::Term& call) const {
  std::string identity = call.name.substr(0, call.name.find('_'));
  for (const syntax::TermPtr& argument : call.arguments)
    identity += ' ' + identityOf(*terms_.bind(*argument));
  return identity;
}

void Grouping::setWindows(const syntax::Term& call) {
  if (windows_) throw Mistake(call.span, "GROUP BY may have one window at most");
  const std::size_t intervals = call.name == "HOP" ? 2 : 1;
  if (call.arguments.size() != 1 + intervals) {
    throw Mistake(call.span, call.name + " takes a time attribute and " +
                                 (intervals == 2 ? "a slide and a size" : "an interval"));
  }
  const ExpressionPtr time = terms_.bind(*call.arguments[0]);
  windows_ = binder_.windowing(call.name, {call.arguments.begin() + 1, call.arguments.end()},
                               arguments_.columnFor(time), time->span);
  windows_->isInGroupBy = true;
  windowIdentity_ = identityOfWindow(call);
}

bool Grouping::isAggregated(const Expression& expression) const {
  const ColumnSet reads = readsOf(expression);
  return std::ranges::any_of(
      aggregate_.calls, [&](const AggregateCall& call) { return reads.contains(call.result); });
}

ExpressionPtr Grouping::bindCall(const syntax::Term& call) {
  if (call.name == "GROUPING" || call.name == "GROUPING_ID")
    return hasKeys_ ? groupingOf(call) : nullptr;
  const std::size_t bar = call.name.find('_');
  if (windows_ && bar != std::string::npos && isGroupWindow(call.name.substr(0, bar))) {
    const std::string part = call.name.substr(bar + 1);
    if (part != "START" && part != "END" && part != "ROWTIME" && part != "PROCTIME") return nullptr;
    if (identityOfWindow(call) != windowIdentity_)
      throw Mistake(call.span, "this is not the window of GROUP BY", "give it the same arguments");
    return binder_.columns.read(part == "START" ? windows_->start
                                : part == "END" ? windows_->end
                                                : windows_->last,
                                call.span);
  }
  if (!isAggregate(binder_, call.name)) return nullptr;
  const auto add = [&](OverCall added, const Type& type) {
    const auto [place, isNew] = results_.try_emplace(
        added.call.text([](ColumnId column) { return std::to_string(column); }) + type.text());
    if (isNew) {
      added.call.result = place->second = binder_.columns.add(std::string(call.span.text()), type);
      aggregate_.calls.push_back(added.call);
    }
    return binder_.columns.read(place->second, call.span);
  };
  TermBinder inner = terms_;
  inner.clause = "an aggregate";
  ColumnSet reads;
  const auto columnFor = [&](const ExpressionPtr& argument) {
    reads.merge(readsOf(*argument));
    return arguments_.columnFor(argument);
  };
  ExpressionPtr result = bindAggregate(call, {inner, columnFor, add});
  if (readsOuterRowAlone(reads, terms_.scope))
    throw Mistake(call.span, "this aggregate reads only the row of the query around it",
                  "compute it in a subquery of FROM");
  return result;
}

ExpressionPtr Grouping::hasKey(std::size_t key) const {
  Expressions arguments{nullptr};
  for (std::size_t set = 0; set < sets_.size(); ++set) {
    if (std::ranges::count(sets_[set], key) > 0) arguments.push_back(wholeNumber(set, Type::Int));
  }
  if (arguments.size() > sets_.size()) return allOf({});
  arguments[0] = binder_.columns.read(*set_);
  return binder_.call("IN", arguments, keys_[key].expression->span);
}

ExpressionPtr Grouping::groupingOf(const syntax::Term& call) {
  constexpr std::size_t bitsMax = 62;
  if (call.arguments.empty() || call.arguments.size() > bitsMax)
    throw Mistake(call.span, call.name + " takes from 1 to 62 keys");
  ExpressionPtr bits = wholeNumber(0, Type::BigInt);
  std::size_t bit = std::size_t{1} << call.arguments.size();
  for (const syntax::TermPtr& argument : call.arguments) {
    const auto key = std::ranges::find(keys_, identityOf(*terms_.bind(*argument)), &Key::identity);
    if (key == keys_.end()) throw Mistake(argument->span, "this is no key of GROUP BY");
    const Expressions choice{hasKey(key - keys_.begin()), wholeNumber(0, Type::BigInt),
                             wholeNumber(bit /= 2, Type::BigInt)};
    bits = binder_.call("+", {bits, binder_.call("CASE", choice, call.span)}, call.span);
  }
  return bits;
}

/// Repeats each row for each grouping set, with NULL for the keys that are not in it.
RelationPtr Grouping::expand(RelationPtr input, const Span& span) {
  Value numbers;
  for (std::int64_t set = 0; set < std::ssize(sets_); ++set)
    numbers.editItems().push_back(Value::ofInteger(set));
  std::vector<Definition> list, masked;
  const ColumnId all =
      binder_.define(constantOf(numbers, Type::arrayOf(Type::Int)), list, "grouping sets");
  input = binder_.make(Unnest{all, {*set_}}, {projected(input, list)}, span);
  for (std::size_t i = 0; i < keys_.size(); ++i) {
    const ExpressionPtr isKey = hasKey(i), key = binder_.columns.read(keys_[i].column);
    if (isKey->isConstant()) continue;
    keys_[i].column =
        binder_.define(binder_.call("CASE", {isKey, key, constantOf({}, key->type)}, span), masked,
                       binder_.columns.nameOf(key->column));
  }
  aggregate_.keys.push_back(*set_);
  return projected(input, masked);
}

/// The empty set has its group even if there are no rows, so it gets one that no call counts.
RelationPtr Grouping::withTotalsOfNothing(RelationPtr input, const Span& span) {
  std::vector<Definition> filters;
  std::map<std::optional<ColumnId>, ColumnId> copies;
  for (AggregateCall& call : aggregate_.calls) {
    const auto [place, isNew] = copies.try_emplace(call.filter, binder_.columns.next());
    if (isNew)
      filters.push_back({binder_.columns.add("counts", Type::Boolean),
                         call.filter ? binder_.columns.read(*call.filter) : allOf({})});
    call.filter = place->second;
  }
  input = projected(input, filters);
  ColumnIds shared;
  std::ranges::set_intersection(readsOf(Relation{aggregate_}), columnsOf(*input),
                                std::back_inserter(shared));
  Values blanks;
  for (const ColumnId column : shared)
    blanks.columns.push_back(
        binder_.columns.add(binder_.columns.nameOf(column), binder_.columns.typeOf(column)));
  for (std::size_t set = 0; set < sets_.size(); ++set) {
    if (!sets_[set].empty()) continue;
    Expressions& row = blanks.rows.emplace_back();
    for (const ColumnId column : shared)
      row.push_back(column == set_ ? wholeNumber(set, Type::Int)
                                   : constantOf({}, binder_.columns.typeOf(column)));
  }
  return binder_.make(Union{shared, {shared, blanks.columns}},
                      {input, binder_.make(blanks, {}, span)}, span);
}

RelationPtr Grouping::apply(RelationPtr input, const std::optional<Emission>& emission,
                            const Span& span) {
  lost_ = columnsOf(*input);
  for (Key& key : keys_) key.column = arguments_.columnFor(key.expression);
  input = projected(input, arguments_.definitions);
  if (set_) input = expand(input, span);
  for (const Key& key : keys_) aggregate_.keys.push_back(key.column);
  for (const ColumnId key : aggregate_.keys) lost_.erase(key);
  if (windows_) {
    if (windows_->kind == Windowing::Kind::Session) windows_->partition = aggregate_.keys;
    input = binder_.make(*windows_, {input}, span);
    aggregate_.keys.insert(aggregate_.keys.end(), {windows_->start, windows_->end, windows_->last});
  } else if (set_ && binder_.mode() != Mode::Flink &&
             std::ranges::any_of(sets_, [](const auto& set) { return set.empty(); })) {
    input = withTotalsOfNothing(input, span);
  }
  aggregate_.emission = emission;
  return binder_.make(aggregate_, {input}, span);
}

Mistake Grouping::ungrouped(ColumnId column, const Span& span) const {
  const std::string& name = binder_.columns.nameOf(column);
  return {span, quote(name) + " is neither a key of GROUP BY nor within an aggregate",
          "add it to GROUP BY, or take one of its values, as in MAX(" + name + ')'};
}

ExpressionPtr Grouping::regroup(const ExpressionPtr& expression) const {
  std::map<const Expression*, ExpressionPtr> done;
  return regroup(expression, done);
}

ExpressionPtr Grouping::regroup(const ExpressionPtr& expression,
                                std::map<const Expression*, ExpressionPtr>& done) const {
  if (expression->isConstant()) return expression;
  if (const auto found = done.find(expression.get()); found != done.end()) return found->second;
  const auto key = std::ranges::find(keys_, identityOf(*expression), &Key::identity);
  if (key != keys_.end()) return binder_.columns.read(key->column, expression->span);
  if (expression->isColumn() && lost_.contains(expression->column))
    throw ungrouped(expression->column, expression->span);
  Expression copy = *expression;
  for (ExpressionPtr& argument : copy.arguments) argument = regroup(argument, done);
  return done[expression.get()] = std::make_shared<const Expression>(std::move(copy));
}

RelationPtr Grouping::regroup(const Relation& subquery) const {
  Renaming masked;
  for (const ColumnId column : readsOf(subquery)) {
    if (lost_.contains(column))
      masked[column] = regroup(binder_.columns.read(column, subquery.span))->column;
  }
  std::vector<RelationPtr> inputs;
  inputs.reserve(subquery.inputs.size());
  for (const RelationPtr& input : subquery.inputs) inputs.push_back(regroup(*input));
  return makeRelation({withReadsRenamed(subquery.operation, masked), std::move(inputs),
                       subquery.span, subquery.ttl});
}

}  // namespace weir::sql
