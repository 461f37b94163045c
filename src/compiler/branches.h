#pragma once

#include "compiler/program.h"

namespace weir::compiler {

/// Whether streams that part at one operator meet again, with no thread between, at one that can
/// tell their order. In batches, one branch would then run ahead of the other.
bool branchesMeet(const Program& program);

}  // namespace weir::compiler
