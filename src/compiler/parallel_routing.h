#pragma once

// Whether the tuples that belong together in a parallel region reach the same channel.

#include <cstddef>
#include <string>

#include "compiler/diagnostics.h"
#include "compiler/program.h"

namespace weir::compiler {

/// Where the program leaves a region's routing open, routes it by the key of the operators in it
/// that need whole keys. It warns where a key may still be split among channels.
void routeByKeys(Program& program, Diagnostics& diagnostics);

/// Whether the invocation needs whole keys, and gets them by a routing that the compiler has
/// chosen.
bool isRoutedUnasked(const Program& program, std::size_t invocation);

/// What the program says of the routing of the regions around an invocation. Empty if nothing.
std::string describeRouting(const Program& program, std::size_t invocation);

}  // namespace weir::compiler
