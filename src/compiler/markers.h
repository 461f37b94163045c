#pragma once

#include "compiler/program.h"

namespace weir::compiler {

/// Sets `OutputPort::markersHeard` throughout a program that is right.
void noteHeardMarkers(Program& program);

}  // namespace weir::compiler
