#pragma once

// The parameters of a function, in the words that a message shows them in.
//
// Commas part them, and bars part the types that one may have. Those from a "[" on may be left out,
// and "..." repeats the one before it. INT stands for any integer type, and NUMBER for any number.
// So does DOUBLE, to which the argument is converted. TIMESTAMP is of either kind.

#include <optional>
#include <string_view>

#include "sql/functions/call.h"

namespace weir::sql {

/// Why arguments do not suit a list of parameters.
struct Mismatch {
  /// The first argument of a wrong type, and its parameter. That is empty if their count is wrong.
  std::size_t index = 0;
  std::string_view parameter;
};

/// Converts the arguments if they all suit the parameters. A bare NULL takes a parameter's first
/// type.
std::optional<Mismatch> applySignature(std::string_view parameters, Call& call);

}  // namespace weir::sql
