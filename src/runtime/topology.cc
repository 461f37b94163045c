#include "runtime/topology.h"

#include <algorithm>
#include <map>
#include <set>

#include "runtime/order/branches.h"

namespace weir::detail {
namespace {

bool entersControlPort(const Edge& edge) { return edge.to->model().inputs[edge.input].control; }

/// A depth-first walk downstream, from the sources first.
class Walk {
 public:
  explicit Walk(const Nodes& nodes) {
    for (const auto& node : nodes) {
      if (node->isSource()) visit(*node);
    }
    for (const auto& node : nodes) visit(*node);
  }

  /// Consumers before their producers.
  std::vector<Node*> finished;
  std::vector<Edge*> backEdges;

 private:
  enum class Mark { New, OnPath, Done };

  void visit(Node& node) {
    if (marks_[&node] != Mark::New) return;
    marks_[&node] = Mark::OnPath;
    for (Output& output : node.outputs) {
      for (const auto& edge : output.edges) {
        if (edge->back) continue;
        if (marks_[edge->to] == Mark::OnPath) backEdges.push_back(edge.get());
        visit(*edge->to);
      }
    }
    marks_[&node] = Mark::Done;
    finished.push_back(&node);
  }

  std::map<const Node*, Mark> marks_;
};

bool reaches(const Node& from, const Node& goal, bool byBackEdges, std::vector<const Node*>& seen) {
  if (&from == &goal) return true;
  if (std::find(seen.begin(), seen.end(), &from) != seen.end()) return false;
  seen.push_back(&from);
  for (const Output& output : from.outputs) {
    for (const auto& edge : output.edges) {
      if ((byBackEdges || !edge->back) && reaches(*edge->to, goal, byBackEdges, seen)) return true;
    }
  }
  return false;
}

/// A loop is best cut at a control port, where no watermark has to pass.
void markBackEdges(const Nodes& nodes) {
  std::vector<Edge*> edges;
  for (const auto& node : nodes) {
    for (const Input& input : node->inputs) {
      edges.insert(edges.end(), input.edges.begin(), input.edges.end());
    }
  }
  for (Edge* edge : edges) edge->back = false;
  for (Edge* edge : edges) {
    std::vector<const Node*> seen;
    edge->back = entersControlPort(*edge) && reaches(*edge->to, *edge->from, false, seen);
  }
  const Walk walk(nodes);
  for (Edge* edge : walk.backEdges) edge->back = true;
}

void markEventTime(Node& node) {
  bool inherits = false;
  for (std::size_t port = 0; port < node.inputs.size(); ++port) {
    const std::vector<Edge*>& edges = node.inputs[port].edges;
    const auto isBack = [](const Edge* edge) { return edge->back; };
    const auto allows = [](const Edge* edge) {
      return edge->back || edge->from->outputs[edge->output].timed;
    };
    node.inputs[port].timed = !node.model().inputs[port].ignoresEventTime &&
                              !std::all_of(edges.begin(), edges.end(), isBack) &&
                              std::all_of(edges.begin(), edges.end(), allows);
    inherits = inherits || (node.inputs[port].timed && !node.model().inputs[port].control);
  }
  // A watermark would overtake the tuples that the operator's threads are still working on.
  inherits = inherits && !node.submitsFromThreads();
  for (std::size_t port = 0; port < node.outputs.size(); ++port) {
    const OutputTime time = node.model().outputs[port].time;
    node.outputs[port].timed =
        time == OutputTime::Assigned || (time == OutputTime::Inherited && inherits);
  }
}

/// Calls `visit` once for each edge upstream of the input, loops aside, and goes on from those for
/// which it returns true.
template <class Visit>
void walkUpstream(const Input& input, const Visit& visit) {
  std::vector<Edge*> edges = input.edges;
  std::set<const Node*> seen;
  while (!edges.empty()) {
    Edge& edge = *edges.back();
    edges.pop_back();
    if (edge.back || !visit(edge) || !seen.insert(edge.from).second) continue;
    edge.from->forEachInputEdge([&](Edge& earlier) { edges.push_back(&earlier); });
  }
}

void linkRoom(const Node& node, Input& input) {
  std::set<const Node*> needed;
  for (const Input& other : node.inputs) {
    if (&other == &input) continue;
    walkUpstream(other, [&](const Edge& edge) { return needed.insert(edge.from).second; });
  }
  input.room = std::make_unique<Room>();
  input.room->awaitsOtherInput = node.inputs.size() > 1;
  std::set<Node*> feeders;
  walkUpstream(input, [&](const Edge& edge) {
    if (needed.contains(edge.from)) return false;
    edge.from->outputs[edge.output].rooms.push_back(input.room.get());
    feeders.insert(edge.from);
    return edge.queueSize == 0;
  });
  input.room->feeders.assign(feeders.begin(), feeders.end());
}

}  // namespace

std::vector<Node*> arrange(const Nodes& nodes) {
  markBackEdges(nodes);
  std::vector<Node*> order = Walk(nodes).finished;
  std::reverse(order.begin(), order.end());
  for (Node* node : order) markEventTime(*node);
  keepBranchesInOrder(order);
  return order;
}

const Output* nearestTimedOutput(const Node& node) {
  std::vector<const Node*> found{&node};
  for (std::size_t i = 0; i < found.size(); ++i) {
    for (const Output& output : found[i]->outputs) {
      if (output.timed) return &output;
      for (const auto& edge : output.edges) {
        if (std::find(found.begin(), found.end(), edge->to) == found.end())
          found.push_back(edge->to);
      }
    }
  }
  return nullptr;
}

void markEdgesOf(const std::vector<Node*>& region) {
  for (const Node* node : region) {
    node->forEachOutputEdge([&](Edge& edge) {
      edge.consistent = std::ranges::find(region, edge.to) != region.end();
      edge.leavesRegion = !edge.consistent;
    });
  }
}

std::vector<Node*> upstreamOf(Node& node) {
  std::vector<Node*> found{&node};
  std::set<const Node*> seen{&node};
  for (std::size_t i = 0; i < found.size(); ++i) {
    found[i]->forEachInputEdge([&](const Edge& edge) {
      if (seen.insert(edge.from).second) found.push_back(edge.from);
    });
  }
  return found;
}

void linkRooms(const std::vector<Node*>& nodes) {
  for (Node* node : nodes) {
    for (std::size_t port = 0; port < node->inputs.size(); ++port) {
      if (node->model().inputs[port].pushesBack) linkRoom(*node, node->inputs[port]);
    }
  }
}

bool isOnLoop(const Node& node) {
  std::vector<const Node*> seen;
  bool found = false;
  node.forEachOutputEdge(
      [&](const Edge& edge) { found = found || reaches(*edge.to, node, true, seen); });
  return found;
}

std::vector<const Node*> uncontrolledLoops(const Nodes& nodes) {
  std::vector<const Node*> found;
  for (const auto& node : nodes) {
    for (const Input& input : node->inputs) {
      if (std::any_of(input.edges.begin(), input.edges.end(),
                      [](const Edge* edge) { return edge->back && !entersControlPort(*edge); })) {
        found.push_back(node.get());
        break;
      }
    }
  }
  return found;
}

}  // namespace weir::detail
