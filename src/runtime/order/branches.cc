#include "runtime/order/branches.h"

#include <algorithm>
#include <iterator>
#include <set>

#include "runtime/topology.h"

namespace weir::detail {
namespace {

bool bringsTuples(const Edge& edge) {
  const OperatorModel& model = edge.to->model();
  const InputModel& port = model.inputs[edge.input];
  return !port.control && (!port.loadsFirst || model.inputOrder == InputOrder::InSequence);
}

/// The operators whose tuples lead to those of the stream.
std::set<Node*> originsOf(const Edge& edge) {
  std::set<Node*> found{edge.from};
  for (std::vector<Node*> left{edge.from}; !left.empty();) {
    const Node& next = *left.back();
    left.pop_back();
    next.forEachInputEdge([&](const Edge& earlier) {
      if (bringsTuples(earlier) && found.insert(earlier.from).second) left.push_back(earlier.from);
    });
  }
  return found;
}

std::set<Node*> sharedBy(const std::set<Node*>& a, const std::set<Node*>& b) {
  std::set<Node*> shared;
  std::ranges::set_intersection(a, b, std::inserter(shared, shared.end()));
  return shared;
}

/// Whether it, or an operator downstream, makes results from state.
bool leadsToState(const Node& node, std::set<const Node*>& seen) {
  if (!seen.insert(&node).second || node.outputs.empty()) return false;
  bool found = !node.stateHandlers().empty();
  node.forEachOutputEdge([&](const Edge& edge) { found = found || leadsToState(*edge.to, seen); });
  return found;
}

void makeForksStepwise(const Edge& a, const std::set<Node*>& sideOfA,
                       const std::set<Node*>& shared) {
  for (Node* node : shared) {
    node->forEachOutputEdge([&](const Edge& edge) {
      if (&edge == &a || (sideOfA.contains(edge.to) && !shared.contains(edge.to)))
        node->placement.stepwise = true;
    });
  }
}

}  // namespace

bool areBranches(const Edge& a, const Edge& b) {
  return !sharedBy(originsOf(a), originsOf(b)).empty();
}

bool isCalledDirectly(Node& node) {
  bool isDirect = true;
  for (const Node* each : upstreamOf(node)) {
    each->forEachInputEdge([&](const Edge& edge) {
      isDirect &= !edge.back && !each->model().inputs[edge.input].threaded &&
                  edge.from->model().outputs[edge.output].queueSize == 0 &&
                  (edge.from->isSource() || !edge.from->submitsFromThreads());
    });
  }
  return isDirect;
}

void keepBranchesInOrder(const std::vector<Node*>& nodes) {
  for (Node* node : nodes) {
    const InputOrder order = node->model().inputOrder;
    // One that holds an input back for another puts them in order itself.
    if (order == InputOrder::Never || order == InputOrder::InSequence || node->pushesBack())
      continue;
    const std::vector<Edge*> edges = node->dataEdges();
    std::set<const Node*> seen;
    if (edges.size() < 2 || !leadsToState(*node, seen) || !isCalledDirectly(*node)) continue;
    std::vector<std::set<Node*>> origins(edges.size());
    std::ranges::transform(edges, origins.begin(),
                           [](const Edge* edge) { return originsOf(*edge); });
    for (std::size_t a = 0; a < edges.size(); ++a) {
      std::set<std::set<Node*>> forks;
      for (std::size_t b = 0; b < edges.size(); ++b) {
        if (a != b && !(node->inputs[edges[a]->input].timed && node->inputs[edges[b]->input].timed))
          forks.insert(sharedBy(origins[a], origins[b]));
      }
      for (const std::set<Node*>& shared : forks) makeForksStepwise(*edges[a], origins[a], shared);
    }
  }
}

}  // namespace weir::detail
