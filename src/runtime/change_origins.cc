#include "runtime/change_origins.h"

#include <algorithm>
#include <set>
#include <vector>

#include "runtime/node.h"

namespace weir::detail {
namespace {

const OutputModel& modelOf(const Edge& edge) { return edge.from->model().outputs[edge.output]; }

/// These, and the input edges of each operator from which comes one that `leadsOn`.
std::vector<const Edge*> edgesUpTo(std::vector<const Edge*> edges, const auto& leadsOn) {
  std::set<const Node*> seen;
  for (std::size_t i = 0; i < edges.size(); ++i) {
    const Edge& edge = *edges[i];
    if (leadsOn(edge) && seen.insert(edge.from).second)
      edge.from->forEachInputEdge([&](const Edge& earlier) { edges.push_back(&earlier); });
  }
  return edges;
}

std::vector<const Edge*> changingEdgesBefore(const Input& input) {
  const auto changes = [](const Edge& edge) { return edge.source().type->changes(); };
  std::vector<const Edge*> edges = edgesUpTo({input.edges.begin(), input.edges.end()}, changes);
  std::erase_if(edges, [&](const Edge* edge) { return !changes(*edge); });
  return edges;
}

bool mayBeDisordered(const Edge& edge) {
  const auto keepsOrder = [](const Edge& each) {
    return modelOf(each).time == OutputTime::Inherited && !modelOf(each).isSorted &&
           !each.from->model().keying.value_or(Keying()).firesInOrderOfTime;
  };
  return std::ranges::any_of(edgesUpTo({&edge}, keepsOrder),
                             [](const Edge* each) { return modelOf(*each).lag > Duration{}; });
}

}  // namespace

std::optional<Duration> expiryBefore(const Input& input) {
  std::optional<Duration> least;
  for (const Edge* edge : changingEdgesBefore(input)) {
    const std::optional<Duration> expiry = modelOf(*edge).expiry;
    if (expiry && (!least || expiry < least)) least = expiry;
  }
  return least;
}

const Node* disorderedStepBefore(const Input& input) {
  for (const Edge* edge : changingEdgesBefore(input)) {
    if (modelOf(*edge).changesByArrival && mayBeDisordered(*edge)) return edge->from;
  }
  return nullptr;
}

}  // namespace weir::detail
