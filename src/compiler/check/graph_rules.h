#pragma once

#include <vector>

#include "compiler/diagnostics.h"
#include "compiler/program.h"

namespace weir::compiler {

/// Applies the engine's own rules of punctuation, event time and regions to a graph of stand-ins.
/// An invocation that is not `sound` gets one that causes no further errors.
void checkGraphRules(const Program& program, const std::vector<bool>& sound,
                     Diagnostics& diagnostics);

}  // namespace weir::compiler
