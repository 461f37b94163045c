#pragma once

#include <set>
#include <string>
#include <vector>

#include "runtime/node.h"

namespace weir::detail {

using Problems = std::vector<GraphError::Problem>;

// How messages call them.
std::string quoted(const Node& node);
std::string inputName(const Node& node, std::size_t port);

/// Throws one `GraphError`.
void throwIfAny(const Problems& problems);

/// Checks an arranged graph against its operators' models. Throws one `GraphError` that lists every
/// broken rule, or returns the warnings.
std::vector<std::string> checkGraph(const Nodes& nodes);

/// Adds a problem for each file that one of the regions' `members` shares with another operator.
void checkFilesOfRegions(const std::vector<Node*>& nodes, const std::set<const Node*>& members,
                         Problems& problems);

}  // namespace weir::detail
