#pragma once

#include <array>

#include "compiler/diagnostics.h"
#include "compiler/program.h"

namespace weir::compiler::toolkit::relational {

/// The first output of a join, with assignments that read no row which is not there. A key is taken
/// from the other side instead, and an optional attribute becomes null. Any other read of an input
/// that `mayLack` is reported, unless it lies behind a call of `hasRow`.
OutputPort guardMissingRows(const Invocation& op, std::array<bool, 2> mayLack,
                            Diagnostics& diagnostics);

}  // namespace weir::compiler::toolkit::relational
