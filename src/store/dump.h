#pragma once

#include <functional>
#include <string_view>

#include "store/store.h"

namespace weir::detail {

/// Calls `line` with a JSON object for each key and name of the operator, or else for each of its
/// values. Throws `StateError` if they are damaged.
void dumpOperator(const OperatorState& state, const std::function<void(std::string_view)>& line);

}  // namespace weir::detail
