#pragma once

#include <cstddef>

#include "sql/eval/graph.h"

namespace weir::sql::eval {

/// As `Calculation::runOne`.
bool evaluateRow(const Graph& graph, const Value* left, std::size_t split, const Value* right,
                 Value* result);

}  // namespace weir::sql::eval
