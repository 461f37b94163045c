#include "runtime/change_demand.h"

#include <algorithm>
#include <set>
#include <vector>

#include "runtime/node.h"
#include "weir/runtime/stage.h"

namespace weir::detail {
namespace {

/// What the node needs for itself, whatever follows it.
ChangeDemand ownDemandOf(const Node& node, std::size_t port) {
  const InputChanges changes = node.model().inputs[port].changes;
  if (changes == InputChanges::Expiring) return ChangeDemand::Refreshes;
  if (node.hasLogic()) return ChangeDemand::Changes;
  if (changes == InputChanges::AtEnd) return ChangeDemand::FinalTable;
  const bool passesOn =
      changes == InputChanges::Applied || (node.stage() != nullptr && node.stage()->pure());
  return passesOn && node.outputs[0].type->changes() ? ChangeDemand::FinalTable
                                                     : ChangeDemand::Changes;
}

}  // namespace

ChangeDemand demandOf(const Output& output) {
  ChangeDemand demand = output.edges.empty() ? ChangeDemand::Changes : ChangeDemand::FinalTable;
  std::set<const Node*> seen;
  for (std::vector<const Output*> left{&output}; !left.empty();) {
    const Output& next = *left.back();
    left.pop_back();
    for (const auto& edge : next.edges) {
      demand = std::max(demand, ownDemandOf(*edge->to, edge->input));
      if (!seen.insert(edge->to).second) continue;
      for (const Output& further : edge->to->outputs) {
        if (further.type->changes()) left.push_back(&further);
      }
    }
  }
  return demand;
}

}  // namespace weir::detail
