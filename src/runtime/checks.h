#pragma once

#include <string>
#include <vector>

#include "runtime/node.h"

namespace weir::detail {

/// Checks an arranged graph against its operators' models. Throws one `UsageError` that lists every
/// broken rule, or returns the warnings.
std::vector<std::string> checkGraph(const Nodes& nodes);

}  // namespace weir::detail
