#pragma once

// What follows from a program's graph.

#include <optional>

#include "compiler/program.h"
#include "weir/runtime/operator_model.h"

namespace weir::compiler {

/// With an entry for every port.
OperatorModel modelOf(const Invocation& invocation);

/// The innermost parallel region around the producer, if the stream leaves it.
std::optional<std::size_t> regionLeftBy(const Connection& connection, const Program& program);

}  // namespace weir::compiler
