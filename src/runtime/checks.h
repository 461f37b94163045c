#pragma once

#include <string>
#include <vector>

#include "runtime/node.h"

namespace weir::detail {

using Problems = std::vector<std::string>;

// How messages call them.
std::string quoted(const Node& node);
std::string inputName(const Node& node, std::size_t port);

/// Throws one `UsageError` with a line for each.
void throwIfAny(const Problems& problems);

/// Checks an arranged graph against its operators' models. Throws one `UsageError` that lists every
/// broken rule, or returns the warnings.
std::vector<std::string> checkGraph(const Nodes& nodes);

}  // namespace weir::detail
