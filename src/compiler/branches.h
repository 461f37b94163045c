#pragma once

#include <vector>

#include "compiler/program.h"

namespace weir::compiler {

/// For each operator, whether streams that part at it meet again, with no thread between, at one
/// that can tell their order. In batches, one branch would then run ahead of the other. What an
/// operator `prints` is such a stream too, and all of those meet on the screen. A source
/// counts too if it leads to a toolkit's operator with several inputs.
std::vector<bool> findForks(const Program& program, const std::vector<bool>& prints);

}  // namespace weir::compiler
