#include "sql/eval/calculation.h"

#include <algorithm>
#include <utility>

#include "sql/eval/graph.h"
#include "sql/eval/row_evaluator.h"
#include "sql/eval/slice_evaluator.h"

namespace weir::sql {

class Calculation::Program : public eval::Graph {
 public:
  using Graph::Graph;
};

Calculation::Calculation(std::vector<Input> inputs, const std::vector<Step>& steps,
                         const Expressions& outputs)
    : program_(std::make_shared<const Program>(std::move(inputs), steps, outputs)) {}

std::size_t Calculation::run(const Value* rows, std::size_t width, std::size_t count,
                             Value* results, std::size_t resultWidth, std::uint32_t* kept) const {
  std::size_t passed = 0;
  for (std::size_t first = 0; first < count; first += eval::sliceRowsMax) {
    const Operand slice{rows + first * width, width};
    const std::size_t size = std::min(count - first, eval::sliceRowsMax);
    const Target target{results + passed * resultWidth, resultWidth};
    try {
      const std::size_t added = eval::evaluateSlice(*program_, slice, size, target, kept + passed);
      for (std::size_t i = 0; i < added; ++i) kept[passed++] += static_cast<std::uint32_t>(first);
    } catch (const Failure& failure) {
      // Taking the rows one by one finds the first that fails, and spares the loops from tracking
      // it.
      for (std::size_t row = 0; row < size; ++row)
        runOne(&slice[row], width, nullptr, target.first);
      throw DataError(failure.what());
    }
  }
  return passed;
}

bool Calculation::runOne(const Value* left, std::size_t split, const Value* right,
                         Value* result) const {
  return eval::evaluateRow(*program_, left, split, right, result);
}

}  // namespace weir::sql
