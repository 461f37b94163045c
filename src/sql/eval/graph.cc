#include "sql/eval/graph.h"

#include <algorithm>
#include <stdexcept>
#include <unordered_set>
#include <utility>

namespace weir::sql::eval {

struct Graph::Builder {
  /// The evaluators recurse, and so many levels fit the stack of any thread.
  static constexpr std::uint32_t depthMax = 2000;

  Term& use(const ExpressionPtr& expression) {
    Term& term = find(expression);
    ++term.uses;
    return term;
  }

  Term& find(const ExpressionPtr& expression) {
    if (expression->isColumn()) {
      const auto found = columns.find(expression->column);
      if (found == columns.end())
        throw std::logic_error("an expression names a column that its input lacks");
      return *found->second;
    }
    Term*& known = built[expression.get()];
    if (known == nullptr) known = &build(expression);
    return *known;
  }

  Term& build(const ExpressionPtr& expression) {
    const Routine* const routine = expression->routine.get();
    if (routine != nullptr && routine->flow == Routine::Flow::Identity)
      return find(expression->arguments[0]);
    Term& term =
        graph.terms_.emplace_back(Term{.kind = expression->kind, .expression = expression});
    if (expression->isConstant()) return term;
    if (routine == nullptr) throw std::logic_error(expression->name + " cannot be evaluated");

    const Type& type = expression->type;
    term.routine = routine;
    term.flow = routine->flow;
    term.storage = type.isNested() ? Items : type.isString() || type.isBytes() ? Text : Plain;
    term.cell = graph.callCounts[term.storage]++;
    const std::size_t count = routine->argumentsUsed.value_or(expression->arguments.size());
    for (std::size_t i = 0; i < count; ++i)
      term.arguments.push_back(&use(expression->arguments[i]));
    for (const Term* const argument : term.arguments)
      term.depth = std::max(term.depth, argument->depth + 1);
    if (term.depth > depthMax)
      throw Mistake(expression->span, "with the columns that it uses, this is nested too deeply");
    term.firstArgument = graph.argumentCount;
    graph.argumentCount += static_cast<std::uint32_t>(count);
    return term;
  }

  void require(const ExpressionPtr& condition) {
    if (!required.insert(condition.get()).second) return;
    if (!condition->calls("AND")) return graph.conditions.push_back(&use(condition));
    for (const ExpressionPtr& operand : condition->arguments) require(operand);
  }

  Graph& graph;
  std::unordered_map<ColumnId, Term*> columns;
  std::unordered_map<const Expression*, Term*> built;
  std::unordered_set<const Expression*> required;
};

Graph::Graph(std::vector<Calculation::Input> columns, const std::vector<Calculation::Step>& steps,
             const Expressions& results)
    : inputs(std::move(columns)) {
  Builder builder{*this};
  for (std::uint32_t cell = 0; cell < inputs.size(); ++cell) {
    builder.columns[inputs[cell].column] =
        &terms_.emplace_back(Term{.kind = Expression::Kind::Column, .cell = cell});
  }
  for (const Calculation::Step& step : steps) {
    if (step.column) {
      Term& defined = builder.find(step.expression);
      builder.columns[*step.column] = &defined;
    } else {
      builder.require(step.expression);
    }
  }
  for (const ExpressionPtr& result : results) outputs.push_back(&builder.use(result));
  for (Term& term : terms_) {
    if (!term.isShared()) continue;
    term.sharedIndex = static_cast<std::uint32_t>(shared.size());
    shared.push_back(&term);
  }
}

}  // namespace weir::sql::eval
