#pragma once

#include <vector>

#include "runtime/node.h"

namespace weir::detail {

/// Marks the edges that close loops, the ports that carry event time and the forks that must be
/// stepwise. Returns the nodes with every producer before its consumers, loops aside.
std::vector<Node*> arrange(const Nodes& nodes);

/// After `arrange`: the nearest output with event time, at the node or downstream. Null if none.
const Output* nearestTimedOutput(const Node& node);

/// After `arrange`: gives each input that pushes back its `Room`, and has the outputs upstream heed
/// it. An operator that also feeds another input does not, as it may be needed to make room.
void linkRooms(const std::vector<Node*>& nodes);

/// Whether any stream leads from the node back to it.
bool isOnLoop(const Node& node);

/// After `arrange`: the nodes at which a loop closes without having passed a control port.
std::vector<const Node*> uncontrolledLoops(const Nodes& nodes);

/// Says of each stream that leaves one of a region's nodes whether it stays in the region.
void markEdgesOf(const std::vector<Node*>& region);

/// The node and all from which tuples can reach it, each once.
std::vector<Node*> upstreamOf(Node& node);

}  // namespace weir::detail
