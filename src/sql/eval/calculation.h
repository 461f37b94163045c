#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sql/eval/expression.h"

namespace weir::sql {

/// Filters rows and computes new ones from them, a column at a time. Threads may share one.
///
/// If an expression fails, it throws a `DataError` with the cause, the expression as it was written
/// and the first row on which it fails.
class Calculation {
 public:
  struct Input {
    ColumnId column;
    /// For messages.
    std::string name;
    Type type;
  };

  /// Defines a column for later steps and the outputs. With no column, it is a condition, and a row
  /// goes on only if that is true. A definition is computed once at most, when it is first needed.
  struct Step {
    ExpressionPtr expression;
    std::optional<ColumnId> column;
  };

  /// `inputs` are the first cells of each row, in order.
  Calculation(std::vector<Input> inputs, const std::vector<Step>& steps,
              const Expressions& outputs);

  /// Takes `count` rows of `width` cells each. For each that passes, it writes the first cells of
  /// a row of `resultWidth`, and the input's index to `kept`. Returns how many passed.
  std::size_t run(const Value* rows, std::size_t width, std::size_t count, Value* results,
                  std::size_t resultWidth, std::uint32_t* kept) const;

  /// For one row, which has its first `split` cells at `left` and the others at `right`. Returns
  /// whether it passes. `result` may be null if there are no outputs.
  bool runOne(const Value* left, std::size_t split, const Value* right, Value* result) const;

 private:
  class Program;
  std::shared_ptr<const Program> program_;
};

}  // namespace weir::sql
