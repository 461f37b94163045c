#pragma once

// What follows from a program's graph.

#include <cstddef>
#include <optional>
#include <vector>

#include "compiler/program.h"
#include "weir/runtime/operator_model.h"

namespace weir::compiler {

/// With an entry for every port.
OperatorModel modelOf(const Invocation& invocation);

/// The innermost parallel region around the producer, if the stream leaves it.
std::optional<std::size_t> regionLeftBy(const Connection& connection, const Program& program);

/// By invocation: its model with an entry for every port, and the consistent region that it is in.
/// These numbers only tell regions apart: a running job has its own.
struct Topology {
  std::vector<OperatorModel> models;
  std::vector<std::optional<std::size_t>> regions;
};

Topology topologyOf(const Program& program);

}  // namespace weir::compiler
