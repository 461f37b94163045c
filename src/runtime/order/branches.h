#pragma once

// Streams that have parted, and meet again.

#include <vector>

#include "runtime/node.h"

namespace weir::detail {

/// Whether some tuple can have led to a tuple on each. A table that both look into does not count.
bool areBranches(const Edge& a, const Edge& b);

/// Whether no thread or queue lies ahead of the node, so that tuples come in the order of the
/// calls.
bool isCalledDirectly(Node& node);

/// Without event time, only the calls tell the order of two branches. So where they meet, and state
/// can see the order, this makes the operators at which they part `stepwise`.
void keepBranchesInOrder(const std::vector<Node*>& nodes);

}  // namespace weir::detail
