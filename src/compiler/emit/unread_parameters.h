#pragma once

#include "compiler/diagnostics.h"
#include "compiler/program.h"

namespace weir::compiler {

/// Writes each standard operator's C++ on trial, and reports the parameters that had no part in it.
void reportUnreadParameters(const Program& program, Diagnostics& diagnostics);

}  // namespace weir::compiler
