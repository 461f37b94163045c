// MATCH_RECOGNIZE. Whatever an expression reads of a row is computed as a column beforehand.

#include <algorithm>

#include "sql/bind/aggregates.h"
#include "sql/bind/grouping.h"

namespace weir::sql {
namespace {

using syntax::Term;

class MatchBinder {
 public:
  MatchBinder(Binder& binder, const Bound& input, const syntax::Recognition& clause)
      : binder_(binder), clause_(clause), scope_{input.columns}, arguments_(binder) {
    for (const syntax::PatternElement& element : clause.pattern)
      variables_.push_back(element.variable.text);
  }

  Bound bind(Match match, const RelationPtr& input) {
    checkPattern();
    Bound result;
    const TermBinder plain{binder_, scope_, "MATCH_RECOGNIZE"};
    for (const syntax::TermPtr& key : clause_.partitionBy) {
      const ExpressionPtr column = plain.bind(*key);
      if (key->kind != Term::Kind::Name)
        throw Mistake(key->span, "a pattern is partitioned by columns", "compute it in a subquery");
      result.columns.push_back(
          {key->path.back().text, match.partition.emplace_back(arguments_.columnFor(column))});
    }
    for (const syntax::SortItem& item : clause_.orderBy)
      match.order.push_back(sortKeyOf(item, arguments_.columnFor(plain.bind(*item.term))));
    if (match.order.empty() || match.order[0].descends ||
        !binder_.columns.typeOf(match.order[0].column).isTimestamp())
      throw Mistake(match.order.empty() ? clause_.span : clause_.orderBy[0].term->span,
                    "a pattern needs ORDER BY with a time attribute first, ascending");
    time_ = match.order[0].column;
    if (clause_.within) match.within = binder_.duration(*clause_.within, "WITHIN");
    if (match.within == Duration{})
      throw Mistake(clause_.within->span, "this must be longer than 0");
    for (const auto& [term, name] : clause_.definitions) {
      const std::string variable = variableCalled(*name);
      if (std::ranges::count(match.conditions, variable,
                             &std::pair<std::string, PatternExpressions>::first) > 0)
        throw Mistake(name->span, quote(variable) + " is defined twice");
      PatternExpressions& own =
          match.conditions.emplace_back(variable, PatternExpressions()).second;
      own.definitions = {
          {binder_.columns.add(variable, Type::Boolean), termsFor(own, "DEFINE").condition(*term)}};
    }
    for (const auto& [term, name] : clause_.measures) {
      const ExpressionPtr value = termsFor(match.measures, "MEASURES").bind(*term);
      result.columns.push_back({name->text, binder_.columns.add(name->text, value->type)});
      match.measures.definitions.push_back({result.columns.back().id, value});
      if (term->calls("MATCH_ROWTIME") || term->calls("MATCH_PROCTIME"))
        match.times.push_back(result.columns.back().id);
    }
    result.relation =
        binder_.make(std::move(match), {projected(input, arguments_.definitions)}, clause_.span);
    return result;
  }

 private:
  void checkPattern() const {
    for (const syntax::PatternElement& element : clause_.pattern) {
      if (element.most == 0 || element.least > element.most)
        throw Mistake(element.variable.span, "no number of rows fits this quantifier");
      if (std::ranges::count(variables_, element.variable.text) > 1)
        throw Mistake(element.variable.span,
                      quote(element.variable.text) + " stands in the pattern twice",
                      "define a second variable like it");
    }
    const syntax::PatternElement& last = clause_.pattern.back();
    if (last.least != last.most && !last.isReluctant) {
      throw Mistake(
          last.variable.span,
          "a pattern cannot end in a greedy quantifier, since a later row could always extend the "
          "match",
          "add a variable for the first row that does not fit, or a ? after the quantifier");
    }
    if (std::ranges::all_of(clause_.pattern,
                            [](const auto& element) { return element.least == 0; }))
      throw Mistake(clause_.pattern[0].variable.span, "this pattern can match no rows at all",
                    "require one, as with +");
    if (!clause_.skipTarget.text.empty()) variableCalled(clause_.skipTarget);
  }

  std::string variableCalled(const syntax::Name& name) const {
    if (const auto found = findName(variables_, name.text)) return variables_[*found];
    throw Mistake(name.span, "the pattern has no variable " + quote(name.text),
                  didYouMean(name.text, variables_));
  }

  /// Binds terms over one row, and notes the variable that they name. None stands for all rows.
  TermBinder rowTerms(std::optional<std::string>& variable) {
    return {binder_, scope_, "FIRST, LAST or an aggregate", nullptr,
            [this, &variable](const Term& term) -> ExpressionPtr {
              if (term.kind != Term::Kind::Name) return nullptr;
              const auto named =
                  term.path.size() > 1 ? findName(variables_, term.path[0].text) : std::nullopt;
              const std::string own = named ? variables_[*named] : "";
              if (variable.value_or(own) != own)
                throw Mistake(term.span,
                              "FIRST, LAST and an aggregate each read the rows of one variable");
              variable = own;
              Term column = term;
              if (named) column.path.erase(column.path.begin());
              return TermBinder{binder_, scope_, ""}.bind(column);
            }};
  }

  TermBinder termsFor(PatternExpressions& own, const char* clause) {
    return {binder_, scope_, clause, nullptr, [this, &own](const Term& term) -> ExpressionPtr {
              if (term.kind == Term::Kind::Name)
                return addRow(own, PatternRead::Kind::Last, term, 0);
              if (term.kind != Term::Kind::Call || term.over) return nullptr;
              if (term.name == "FIRST" || term.name == "LAST") return addEnd(own, term);
              if (term.name == "PREV" || term.name == "NEXT")
                throw Mistake(term.span, "a pattern has no " + term.name,
                              "LAST(A.x, 1) is the row of A before its last");
              if (term.name == "MATCH_ROWTIME" || term.name == "MATCH_PROCTIME")
                return addRow(own, {.kind = PatternRead::Kind::Time}, binder_.columns.typeOf(time_),
                              term.span);
              return isAggregate(binder_, term.name) ? addAggregate(own, term) : nullptr;
            }};
  }

  ExpressionPtr addRow(PatternExpressions& own, PatternRead read, const Type& type,
                       const Span& span) {
    read.result = binder_.columns.add(std::string(span.text()), type);
    if (read.call) read.call->result = read.result;
    return binder_.columns.read(own.reads.emplace_back(std::move(read)).result, span);
  }

  ExpressionPtr addRow(PatternExpressions& own, PatternRead::Kind kind, const Term& term,
                       std::size_t offset) {
    std::optional<std::string> variable;
    const ExpressionPtr value = rowTerms(variable).bind(term);
    return addRow(own, {kind, 0, variable.value_or(""), offset, arguments_.columnFor(value)},
                  value->type, term.span);
  }

  ExpressionPtr addEnd(PatternExpressions& own, const Term& call) {
    if (call.arguments.empty() || call.arguments.size() > 2)
      throw Mistake(call.span, call.name + " takes a value, and perhaps an offset");
    const std::int64_t offset =
        call.arguments.size() == 2 ? binder_.count(*call.arguments[1], "the offset") : 0;
    return addRow(own, call.name == "FIRST" ? PatternRead::Kind::First : PatternRead::Kind::Last,
                  *call.arguments[0], offset);
  }

  ExpressionPtr addAggregate(PatternExpressions& own, const Term& call) {
    std::optional<std::string> variable;
    if (!call.arguments.empty() && call.arguments[0]->kind == Term::Kind::Star &&
        !call.arguments[0]->path.empty())
      variable = variableCalled(call.arguments[0]->path[0]);
    const auto add = [&](const OverCall& added, const Type& type) {
      return addRow(own,
                    {.kind = PatternRead::Kind::Aggregate,
                     .variable = variable.value_or(""),
                     .call = added.call},
                    type, call.span);
    };
    return bindAggregate(
        call,
        {rowTerms(variable),
         [this](const ExpressionPtr& argument) { return arguments_.columnFor(argument); }, add});
  }

  Binder& binder_;
  const syntax::Recognition& clause_;
  Scope scope_;
  ComputedColumns arguments_;
  std::vector<std::string> variables_;
  ColumnId time_ = 0;
};

}  // namespace

Bound bindMatch(Binder& binder, const Bound& input,
                const std::shared_ptr<const syntax::Recognition>& clause) {
  return MatchBinder(binder, input, *clause).bind({clause}, input.relation);
}

}  // namespace weir::sql
