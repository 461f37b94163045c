#pragma once

#include "compiler/check/scope.h"

namespace weir::compiler {

/// The composite that the options name, or the only one that could be meant.
Definition findMain(const Environment& environment);

}  // namespace weir::compiler
