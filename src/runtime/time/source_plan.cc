#include "runtime/time/source_plan.h"

#include <algorithm>
#include <vector>

#include "runtime/checks.h"
#include "runtime/topology.h"

namespace weir::detail {
namespace {

/// The operators that are the first on some way to give the tuples of an output event time.
std::vector<Node*> assignersAfter(const Output& start) {
  std::vector<Node*> seen, found;
  for (std::vector<const Output*> left{&start}; !left.empty();) {
    const Output& output = *left.back();
    left.pop_back();
    for (const auto& edge : output.edges) {
      Node& next = *edge->to;
      if (next.model().inputs[edge->input].control || std::ranges::count(seen, &next) > 0) continue;
      seen.push_back(&next);
      if (std::ranges::any_of(next.outputs, &Output::timed)) {
        found.push_back(&next);
      } else {
        for (const Output& each : next.outputs) left.push_back(&each);
      }
    }
  }
  return found;
}

/// Why what the source submits may not have passed the assigner when the call returns.
std::string obstacleBetween(const Node& source, Node& assigner) {
  if (!assigner.outputs.front().stamper) return quoted(assigner) + " assigns event time itself";
  const std::vector<Node*> upstream = upstreamOf(assigner);
  for (const Node* node : upstream) {
    if (node != &source && node->isSource())
      return quoted(*node) + " joins its stream before that has event time";
  }
  for (const Node* node : upstream) {
    if (node == &source) continue;
    bool isQueued = node->submitsFromThreads();
    bool waits = node->pushesBack();
    node->forEachInputEdge([&](const Edge& edge) {
      isQueued |= edge.queued;
      waits |= edge.orderedInput.has_value();
    });
    if (isQueued) return quoted(*node) + " has a thread or queue ahead of event time";
    if (waits) return quoted(*node) + " makes tuples wait before they have event time";
  }
  return {};
}

}  // namespace

SourcePlan planSource(Node& source) {
  if (source.outputs.empty()) return {{&source}};
  SourcePlan plan{chainFrom(source)};
  const std::vector<Node*> assigners = assignersAfter(source.outputs[0]);
  plan.isTimed = !assigners.empty();
  if (!plan.isTimed) return plan;
  plan.sureRoute = TimeRoute::sure(source);
  plan.likelyRoute = TimeRoute::estimate(source);
  plan.obstacle = assigners.size() > 1 ? quoted(*assigners[0]) + " and " + quoted(*assigners[1]) +
                                             " both give its tuples event time"
                                       : obstacleBetween(source, *assigners[0]);
  if (plan.obstacle.empty()) plan.assigner = assigners[0];
  return plan;
}

}  // namespace weir::detail
