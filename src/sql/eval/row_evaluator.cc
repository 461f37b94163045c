#include "sql/eval/row_evaluator.h"

#include <algorithm>
#include <string>

#include "io/text/ascii.h"
#include "sql/eval/lease.h"
#include "sql/eval/value_text.h"

namespace weir::sql::eval {
namespace {

struct RowScratch {
  ByStorage<std::vector<Value>> cells;
  std::vector<const Value*> arguments;
  /// The result of each shared call, or null until it is computed.
  std::vector<const Value*> known;
};

/// On one line, and cut if it is long.
std::string shortened(std::string_view text) {
  constexpr std::size_t bytesMax = 200;
  std::string line;
  for (const char c : text) {
    if (line.size() >= bytesMax && (c & 0xc0) != 0x80) return detail::printable(line) + "...";
    if (!isSpace(c) || !line.ends_with(' ')) line += isSpace(c) ? ' ' : c;
  }
  return detail::printable(line);
}

class RowEvaluator {
 public:
  RowEvaluator(const Graph& graph, const Value* left, std::size_t split, const Value* right)
      : graph_(graph), left_(left), split_(split), right_(right) {
    for (const Storage storage : {Plain, Text, Items}) {
      std::vector<Value>& cells = scratch_->cells[storage];
      if (cells.size() < graph.callCounts[storage]) cells.resize(graph.callCounts[storage]);
    }
    if (scratch_->arguments.size() < graph.argumentCount)
      scratch_->arguments.resize(graph.argumentCount);
    if (!graph.shared.empty()) scratch_->known.assign(graph.shared.size(), nullptr);
  }

  const Value& evaluate(const Term& term) {
    if (term.kind == Expression::Kind::Column) return input(term.cell);
    if (term.kind == Expression::Kind::Constant) return term.expression->value;
    if (!term.isShared()) return compute(term);
    const Value*& known = scratch_->known[term.sharedIndex];
    if (known == nullptr) known = &compute(term);
    return *known;
  }

 private:
  const Value& input(std::size_t cell) const {
    return cell < split_ ? left_[cell] : right_[cell - split_];
  }

  const Value& compute(const Term& term) {
    const std::vector<const Term*>& arguments = term.arguments;
    Value& result = scratch_->cells[term.storage][term.cell];
    switch (term.flow) {
      case Routine::Flow::And:
      case Routine::Flow::Or:
        connect(term, result);
        return result;
      case Routine::Flow::Case:
        for (std::size_t i = 0; i + 1 < arguments.size(); i += 2)
          if (evaluate(*arguments[i]).isTrue()) return evaluate(*arguments[i + 1]);
        return evaluate(*arguments.back());
      case Routine::Flow::Coalesce:
        for (std::size_t i = 0; i + 1 < arguments.size(); ++i)
          if (const Value& value = evaluate(*arguments[i]); !value.isNull()) return value;
        return evaluate(*arguments.back());
      default:
        call(term, result);
        return result;
    }
  }

  void connect(const Term& term, Value& result) {
    const bool decisive = term.flow == Routine::Flow::Or;
    result.setBoolean(!decisive);
    for (const Term* const argument : term.arguments) {
      const Value& value = evaluate(*argument);
      if (value.isNull()) {
        result.setNull();
      } else if (value.boolean() == decisive) {
        return result.setBoolean(decisive);
      }
    }
  }

  void call(const Term& term, Value& result) {
    const Value** const values = scratch_->arguments.data() + term.firstArgument;
    const std::size_t count = term.arguments.size();
    bool hasNull = false;
    for (std::size_t i = 0; i < count; ++i) {
      values[i] = &evaluate(*term.arguments[i]);
      hasNull |= values[i]->isNull();
    }
    if (hasNull && term.flow == Routine::Flow::Strict) return result.setNull();
    try {
      term.routine->scalar({values, count}, result);
    } catch (const Failure& failure) {
      throw DataError(failure.what() + place(*term.expression) + row());
    }
  }

  std::string place(const Expression& call) const {
    const Span& span = call.span;
    if (span.text().empty()) {
      return "\n  in " + shortened(canonicalText(call, [&](ColumnId column) {
               const auto found =
                   std::ranges::find(graph_.inputs, column, &Calculation::Input::column);
               return found != graph_.inputs.end() ? found->name : "...";
             }));
    }
    const std::string_view before = std::string_view(span.source->text).substr(0, span.offset);
    return "\n  in " + shortened(span.text()) + " at " + span.source->path + ':' +
           std::to_string(1 + std::ranges::count(before, '\n'));
  }

  std::string row() const {
    std::string text;
    for (std::size_t cell = 0; cell < graph_.inputs.size(); ++cell) {
      const Calculation::Input& column = graph_.inputs[cell];
      std::string value;
      appendText(input(cell), column.type, {}, value);
      const bool quoted =
          !input(cell).isNull() && (column.type.isString() || column.type.isBytes());
      text += (cell == 0 ? "\n  for the row " : ", ") + detail::printable(column.name) + " = " +
              (quoted ? excerpt(value) : shortened(value));
    }
    return text;
  }

  const Graph& graph_;
  const Value* left_;
  std::size_t split_;
  const Value* right_;
  Lease<RowScratch> scratch_;
};

}  // namespace

bool evaluateRow(const Graph& graph, const Value* left, std::size_t split, const Value* right,
                 Value* result) {
  RowEvaluator evaluator(graph, left, split, right);
  for (const Term* const condition : graph.conditions)
    if (!evaluator.evaluate(*condition).isTrue()) return false;
  for (const Term* const output : graph.outputs) *result++ = evaluator.evaluate(*output);
  return true;
}

}  // namespace weir::sql::eval
