#pragma once

#include <vector>

#include "compiler/diagnostics.h"
#include "compiler/program.h"

namespace weir::compiler {

/// Reports where a stream of changes would give a wrong table: at a port that cannot take a row
/// back, where its kind is lost, and where a retraction would no longer match its row. It looks
/// only at the invocations that are `sound`.
void checkChanges(const Program& program, const std::vector<bool>& sound, Diagnostics& diagnostics);

}  // namespace weir::compiler
