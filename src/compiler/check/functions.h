#pragma once

#include "compiler/check/scope.h"

namespace weir::compiler {

/// The function's parameters and result. Its body, if it has one, is left for `checkBodies`.
Function& signatureOf(const Definition& definition, Environment& environment);

/// Checks the body of each function that is called, and works out which have effects.
void checkBodies(Environment& environment);

}  // namespace weir::compiler
