#include "runtime/order/order_plan.h"

#include <algorithm>
#include <set>

#include "runtime/checks.h"
#include "runtime/execution.h"
#include "runtime/order/branches.h"
#include "runtime/topology.h"
#include "weir/runtime/chunk.h"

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

/// A final marker leaves a region only once all of that has ended.
bool followsRegion(const Node* node) { return hasInputEdge(*node, &Edge::leavesRegion); }

/// Whether its final marker follows those of its inputs, whatever the job's other streams do.
bool endsWithItsInputs(const Node* node) {
  const auto endsItself = [](const OutputModel& output) {
    return output.finalPunctuationPortScope && output.finalPunctuationPortScope->empty() &&
           !output.endsWithInputs;
  };
  return node->isSource() ||
         (!followsRegion(node) && std::ranges::none_of(node->model().outputs, endsItself));
}

bool mayBeAwaited(const Stream& stream) {
  return !stream.edge->leavesRegion && std::ranges::all_of(stream.feeders, endsWithItsInputs);
}

/// Whether all of it is there now, and nothing on its way slows it on purpose.
bool isStored(const Stream& stream) {
  return mayBeAwaited(stream) && std::ranges::none_of(stream.feeders, [](const Node* node) {
           return node->isSource() ? node->model().inputKind != InputKind::Stored
                                   : node->pushesBack() || node->submitsFromThreads();
         });
}

/// Whether they are branches of one stream, which takes them a tuple at a time.
bool keepTheirOrder(const Node& node, const std::vector<Node*>& upstream) {
  return node.model().inputOrder != InputOrder::InSequence &&
         std::ranges::count_if(upstream, &Node::isSource) == 1 &&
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

bool loadsFirst(const Stream& stream) {
  return stream.edge->to->model().inputs[stream.edge->input].loadsFirst;
}

/// Whether to pause its sources would hold up more than the node. Bad rows do not count.
bool feedsOthers(const Stream& stream, const std::vector<Node*>& upstream) {
  bool found = false;
  for (const Node* feeder : stream.feeders) {
    feeder->forEachOutputEdge([&](const Edge& edge) {
      found |=
          edge.source().type != &tupleType<BadRow> && std::ranges::count(upstream, edge.to) == 0;
    });
  }
  return found;
}

void markTables(const Node& node, std::vector<Stream>& streams) {
  const bool isNeeded = needsOrder(node), allStored = std::ranges::all_of(streams, isStored);
  const bool isSequence = node.model().inputOrder == InputOrder::InSequence;
  const bool othersAreTimed = std::ranges::any_of(
      streams, [](const Stream& each) { return each.lag && !loadsFirst(each); });
  const bool hasNamedTable = std::ranges::any_of(streams, loadsFirst);
  for (Stream& stream : streams) {
    if (loadsFirst(stream)) {
      stream.isTable = !stream.lag || !othersAreTimed || isSequence;
    } else if (!stream.lag && isNeeded && !hasNamedTable) {
      stream.isTable = othersAreTimed || (!allStored && isStored(stream));
    }
  }
}

/// Tables go first, then other streams without event time, and then those with it.
void rank(Node& node, std::vector<Stream>& streams) {
  const auto count = static_cast<std::uint32_t>(streams.size());
  const InputOrder order = node.model().inputOrder;
  const bool allStored = std::ranges::all_of(streams, isStored);
  // One after another, they would give event time nothing but late tuples.
  const bool alternate = order == InputOrder::Alternating || nearestTimedOutput(node) != nullptr;
  const bool comeInOrder = isCalledDirectly(node);
  for (std::uint32_t i = 0; i < count; ++i) {
    Stream& stream = streams[i];
    const auto firstBranch = [&](bool isTable) {
      return std::ranges::find_if(streams, [&](const Stream& other) {
        return &other != &stream && other.isTable == isTable &&
               areBranches(*stream.edge, *other.edge);
      });
    };
    // Branches keep the order of their stream, and so one cannot wait for all of another.
    const bool isAlone = firstBranch(false) == streams.end();
    stream.untilCaughtUp = stream.isTable || !stream.lag || !needsOrder(node);
    if (stream.isTable) {
      const auto branch = firstBranch(true);
      stream.yields = branch != streams.end() && comeInOrder && !stream.lag;
      stream.tier = stream.yields && branch < streams.begin() + i ? branch->tier : i;
      stream.isAwaited = mayBeAwaited(stream) && (isAlone || order == InputOrder::InSequence);
    } else if (stream.lag) {
      stream.tier = 2 * count;
    } else {
      stream.tier = count + (alternate ? 0 : i);
      stream.isAwaited = allStored && isAlone &&
                         (firstBranch(true) == streams.end() || order == InputOrder::InSequence);
    }
  }
}

/// Holds each stream's watermark as far behind its times as the slowest is.
void evenOutLags(std::vector<Stream>& streams) {
  Duration greatest{};
  for (const Stream& stream : streams) greatest = std::max(greatest, stream.lag.value_or(greatest));
  for (Stream& stream : streams) stream.delay = greatest - stream.lag.value_or(greatest);
}

void warnOfUnawaitedTable(const Node& node, const Stream& table) {
  node.execution().warn(node.name + ": it cannot read " + quoted(*table.edge->from) +
                        " first, as that ends only with its consistent region or when an operator "
                        "chooses; so its other input may come before all of that has");
}

}  // namespace

std::optional<OrderPlan> planOrder(Node& node) {
  const InputOrder order = node.model().inputOrder;
  if (order == InputOrder::Never || node.pushesBack()) return std::nullopt;
  const std::vector<Edge*> edges = node.dataEdges();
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
    plan.streams.back().feedsOthers = feedsOthers(plan.streams.back(), upstream);
  }
  const bool hasTable = std::ranges::any_of(node.model().inputs, &InputModel::loadsFirst);
  if (!needsOrder(node) && !hasTable && !std::ranges::all_of(plan.streams, isStored))
    return std::nullopt;
  markTables(node, plan.streams);
  rank(node, plan.streams);
  if (order == InputOrder::Alternating) evenOutLags(plan.streams);
  for (const Stream& stream : plan.streams) {
    if (stream.isTable && !mayBeAwaited(stream)) warnOfUnawaitedTable(node, stream);
  }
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
