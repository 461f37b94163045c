#pragma once

// The part of some code that decides what is kept. It leaves out what only prints or submits.

#include "compiler/code.h"

namespace weir::compiler {

/// A block of what writes to a state variable, of what that reads in turn, and of the conditions,
/// loops and jumps that decide whether those run. It has no blocks but the branches and bodies.
Statement sliceForState(const Statement& handler, const Variable& variable);

/// Likewise for what a function returns, and writes to its mutable parameters.
Statement sliceForResults(const Function& function);

}  // namespace weir::compiler
