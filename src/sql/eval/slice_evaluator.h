#pragma once

#include <cstddef>
#include <cstdint>

#include "sql/eval/graph.h"

namespace weir::sql::eval {

/// A slice of so many rows stays in the processor's cache from one expression to the next.
constexpr std::size_t sliceRowsMax = 256;

/// As `Calculation::run`, for one slice. It lets a `Failure` through, which may be of any row.
std::size_t evaluateSlice(const Graph& graph, Operand rows, std::size_t count, Target results,
                          std::uint32_t* kept);

}  // namespace weir::sql::eval
