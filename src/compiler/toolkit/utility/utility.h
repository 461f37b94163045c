#pragma once

// The utility operators, in groups.

#include "compiler/toolkit/common.h"

namespace weir::compiler::toolkit::utility {

void addSourcesAndSinks(Specs& specs);
void addRouters(Specs& specs);
void addKeyFilters(Specs& specs);
void addMergers(Specs& specs);
void addPacers(Specs& specs);

}  // namespace weir::compiler::toolkit::utility
