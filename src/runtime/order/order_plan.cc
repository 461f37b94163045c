#include "runtime/order/order_plan.h"

#include <algorithm>
#include <set>

#include "runtime/node.h"
#include "runtime/topology.h"

namespace weir::detail {
namespace {

using Stream = OrderPlan::Stream;

bool asksForOrder(const Node& node) {
  const InputOrder order = node.model().inputOrder;
  return order == InputOrder::Always || order == InputOrder::Alternating;
}

/// Whether it, or an operator that its event time reaches, does.
bool needsOrder(const Node& node) {
  std::set<const Node*> seen{&node};
  for (std::vector<const Node*> left{&node}; !left.empty();) {
    const Node& next = *left.back();
    left.pop_back();
    if (asksForOrder(next)) return true;
    next.forEachOutputEdge([&](const Edge& edge) {
      const bool inherits = next.model().outputs[edge.output].time == OutputTime::Inherited;
      if (inherits && edge.valveInput && seen.insert(edge.to).second) left.push_back(edge.to);
    });
  }
  return false;
}

bool hasInputEdge(const Node& node, bool Edge::* flag) {
  bool found = false;
  node.forEachInputEdge([&](const Edge& edge) { found |= edge.*flag; });
  return found;
}

bool pushesBack(const Node* node) {
  return std::ranges::any_of(node->model().inputs, &InputModel::pushesBack);
}

/// As a gate does, or a barrier.
bool holdsOneInputForAnother(const Node* node) {
  return pushesBack(node) && node->inputs.size() > 1;
}

/// A final marker leaves a region only once all of that has ended.
bool followsRegion(const Node* node) { return hasInputEdge(*node, &Edge::leavesRegion); }

/// Whether its final marker follows those of its inputs, whatever the job's other streams do.
bool endsWithItsInputs(const Node* node) {
  const auto endsItself = [](const OutputModel& output) {
    return output.finalPunctuationPortScope && output.finalPunctuationPortScope->empty();
  };
  return node->isSource() ||
         (!node->submitsFromThreads() && !holdsOneInputForAnother(node) && !followsRegion(node) &&
          std::ranges::none_of(node->model().outputs, endsItself));
}

bool mayBeAwaited(const Stream& stream) {
  return !stream.edge->leavesRegion && std::ranges::all_of(stream.feeders, endsWithItsInputs);
}

/// Whether all of it is there now, and nothing on its way slows it on purpose.
bool isStored(const Stream& stream) {
  return mayBeAwaited(stream) && std::ranges::none_of(stream.feeders, [](const Node* node) {
           return node->isSource() ? node->model().inputKind != InputKind::Stored
                                   : pushesBack(node);
         });
}

bool shareAFeeder(const Stream& a, const Stream& b) {
  return std::ranges::find_first_of(a.feeders, b.feeders) != a.feeders.end();
}

/// Whether they are branches of one stream, which takes them a tuple at a time.
bool keepTheirOrder(const Node& node, const std::vector<Node*>& upstream) {
  return std::ranges::count_if(upstream, &Node::isSource) == 1 &&
         std::ranges::any_of(upstream,
                             [&](const Node* each) { return each != &node && each->stepwise(); }) &&
         std::ranges::none_of(upstream,
                              [](const Node* each) { return hasInputEdge(*each, &Edge::queued); });
}

/// Of the outputs that give the stream its event time, the greatest.
Duration lagOf(const Edge& edge) {
  Duration lag{};
  std::set<const Node*> seen;
  for (std::vector<const Edge*> left{&edge}; !left.empty();) {
    const Edge& next = *left.back();
    left.pop_back();
    const OutputModel& output = next.from->model().outputs[next.output];
    lag = std::max(lag, output.lag);
    if (output.time == OutputTime::Assigned || !seen.insert(next.from).second) continue;
    next.from->forEachInputEdge([&](const Edge& earlier) {
      if (earlier.valveInput) left.push_back(&earlier);
    });
  }
  return lag;
}

/// Tables go first, then other streams without event time, and then those with it.
void rank(const Node& node, std::vector<Stream>& streams) {
  const auto count = static_cast<std::uint32_t>(streams.size());
  const bool isNeeded = needsOrder(node), allStored = std::ranges::all_of(streams, isStored);
  const bool anyTimed =
      std::ranges::any_of(streams, [](const Stream& each) { return each.lag.has_value(); });
  // One after another, they would give event time nothing but late tuples.
  const bool alternate =
      node.model().inputOrder == InputOrder::Alternating || nearestTimedOutput(node) != nullptr;
  for (std::uint32_t i = 0; i < count; ++i) {
    Stream& stream = streams[i];
    if (stream.lag) {
      stream.tier = 2 * count;
      stream.untilCaughtUp = !isNeeded;
      continue;
    }
    const bool isTable = node.model().inputs[stream.edge->input].loadsFirst ||
                         (isNeeded && (anyTimed || (!allStored && isStored(stream))));
    stream.tier = isTable ? i : count + (alternate ? 0 : i);
    stream.untilCaughtUp = true;
    // One branch of a stream would have to wait for all of another.
    const auto isSibling = [&](const Stream& other) {
      return &other != &stream && shareAFeeder(stream, other);
    };
    stream.isAwaited =
        (isTable ? mayBeAwaited(stream) : allStored) && std::ranges::none_of(streams, isSibling);
  }
}

}  // namespace

std::optional<OrderPlan> planOrder(Node& node) {
  if (node.model().inputOrder == InputOrder::Never || pushesBack(&node)) return std::nullopt;
  std::vector<Edge*> edges;
  node.forEachInputEdge([&](Edge& edge) {
    if (!node.model().inputs[edge.input].control) edges.push_back(&edge);
  });
  if (edges.size() < 2) return std::nullopt;
  const std::vector<Node*> upstream = upstreamOf(node);
  const auto closesLoop = [](const Node* each) { return hasInputEdge(*each, &Edge::back); };
  if (std::ranges::any_of(upstream, closesLoop) || keepTheirOrder(node, upstream))
    return std::nullopt;

  OrderPlan plan{.mayPause = std::ranges::none_of(upstream, followsRegion)};
  for (Edge* edge : edges) {
    plan.streams.push_back({.edge = edge,
                            .lag = edge->valveInput ? std::optional(lagOf(*edge)) : std::nullopt,
                            .feeders = upstreamOf(*edge->from)});
  }
  const bool hasTable = std::ranges::any_of(node.model().inputs, &InputModel::loadsFirst);
  if (!needsOrder(node) && !hasTable && !std::ranges::all_of(plan.streams, isStored))
    return std::nullopt;
  rank(node, plan.streams);
  const auto holdsAnotherBack = [&](const Stream& stream) {
    const auto follows = [&](const Stream& other) {
      return &other != &stream && other.tier >= stream.tier;
    };
    return stream.isAwaited && std::ranges::any_of(plan.streams, follows);
  };
  if (std::ranges::none_of(plan.streams, holdsAnotherBack)) return std::nullopt;
  for (const Node* each : upstream) {
    for (const Output& output : each->outputs)
      plan.mayPause &= std::ranges::none_of(output.rooms, &Room::awaitsOtherInput);
  }
  return plan;
}

}  // namespace weir::detail
