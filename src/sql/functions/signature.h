#pragma once

// The parameters of a function, in the words that a message shows them in.
//
// Commas part them, and bars part the types that one may have. Those from a "[" on may be left out,
// and "..." repeats the one before it. INT stands for any integer type, and NUMBER for any number.
// So does DOUBLE, to which the argument is converted. TIMESTAMP is of either kind.

#include <string_view>

#include "sql/functions/call.h"

namespace weir::sql {

/// If the arguments suit the parameters, this converts them and returns true. A bare NULL takes a
/// parameter's first type.
bool applySignature(std::string_view parameters, Call& call);

}  // namespace weir::sql
