#include "native/deployment.h"

#include <algorithm>

#include "io/hosting.h"
#include "runtime/checks.h"
#include "weir/io/file_sink.h"
#include "weir/runtime/stage.h"

namespace weir::flink {
namespace {

using detail::Edge;
using detail::Node;
using Kind = Section::Kind;

[[noreturn]] void refuse(const Node& node, const std::string& why) {
  throw GraphError({{node.name, '"' + node.name + "\" cannot run on Flink: " + why}});
}

bool isSink(const Node& node) {
  return node.op().connector().fileSink != nullptr || node.op().connector().topicSink != nullptr;
}

const Keying* asKeyed(const Node& node) {
  const std::optional<Keying>& keyed = node.model().keying;
  const bool alone = node.inputs.size() == 1 && node.inputs[0].edges.size() == 1;
  return keyed && keyed->splits && alone && !node.hasLogic() ? &*keyed : nullptr;
}

const EventTimeOptions* timeOptionsOf(const Node& node) {
  const auto* stage = node.stage();
  return stage != nullptr && stage->pure() ? stage->timeOptions() : nullptr;
}

/// Whether window markers from the node can reach state that they might flush.
bool marksState(const Node& node) {
  bool found = false;
  for (std::size_t port = 0; port < node.outputs.size(); ++port) {
    if (node.model().outputs[port].punctuation == OutputPunctuation::Free) continue;
    for (const auto& edge : node.outputs[port].edges) {
      const Node& next = *edge->to;
      if (isSink(next) || asKeyed(next) != nullptr) continue;
      found = found || !next.stateHandlers().empty() || marksState(next);
    }
  }
  return found;
}

/// Whether a copy of it may take any share of a stream.
bool isStateless(const Node& node) {
  const auto needsAll = [&](const OutputModel& output) {
    return output.time == OutputTime::Assigned ||
           (output.punctuation == OutputPunctuation::Generating && marksState(node));
  };
  return node.stateHandlers().empty() && !node.logicHearsPunctuation() &&
         std::ranges::none_of(node.model().outputs, needsAll);
}

void checkRunsOnOneThread(const Node& node) {
  const OperatorModel& model = node.model();
  node.forEachInputEdge([&](const Edge& edge) {
    if (edge.back) refuse(node, "it closes a loop, and Flink's checkpoints allow none");
  });
  if (std::ranges::any_of(model.inputs, &InputModel::threaded) ||
      std::ranges::any_of(model.outputs, &OutputModel::queueSize)) {
    refuse(node,
           "it has a queue to another thread; remove that, or @parallel, and give flink run -p");
  }
  if (node.submitsFromThreads() && node.op().connector().topicSource == nullptr) {
    refuse(node, node.isSource() ? "it reads on a thread of its own; read whole files or Kafka"
                                 : "it has a thread of its own; results can go to files or Kafka");
  }
}

class Planner {
 public:
  explicit Planner(const Blueprint& graph) : graph_(graph), sectionOf_(graph.nodes().size()) {}

  Deployment plan() && {
    deployment_.warnings = detail::checkGraph(graph_.nodes());
    for (const Node* node : graph_.order()) checkRunsOnOneThread(*node);
    for (const Node* node : graph_.order()) {
      if (isSink(*node)) {
        placeSink(*node);
      } else if (node->isSource()) {
        placeSource(*node);
      } else {
        place(*node);
      }
    }
    if (deployment_.sections.empty()) throw UsageError("the job has no source");
    return std::move(deployment_);
  }

 private:
  void join(const Node& node, std::size_t section) {
    sectionOf_[node.index] = section;
    deployment_.sections[section].nodes.push_back(node.index);
  }

  void open(const Node& node, Section section) {
    deployment_.sections.push_back(std::move(section));
    join(node, deployment_.sections.size() - 1);
  }

  void checkExact(const Node& node) {
    if (std::ranges::any_of(node.model().files, &FileUse::written))
      refuse(node, "it writes a file itself, which no checkpoint of Flink's could undo");
    const std::string caveat = node.op().caveat();
    if (caveat.empty()) return;
    if (!node.outputs.empty()) refuse(node, caveat);
    deployment_.warnings.push_back(node.name + ": " + caveat);
  }

  void placeSource(const Node& node) {
    if (node.op().connector().topicSource != nullptr) {
      if (node.hasLogic()) refuse(node, "Flink reads for it, so it can have no logic");
      return open(node, {Kind::Topics});
    }
    const std::string pattern = graph_.patternOf(node);
    if (pattern.empty()) checkExact(node);
    open(node, {.kind = pattern.empty() || node.hasLogic() ? Kind::Whole : Kind::Files,
                .pattern = pattern});
  }

  void placeSink(const Node& node) {
    if (node.hasLogic()) refuse(node, "Flink writes for it, so it can have no logic");
    if (node.op().connector().fileSink != nullptr && !plainFileOf(node)) {
      refuse(node,
             "Flink writes a folder of plain files for it, so it needs a path of its own, and "
             "can have no rolling, compression, encoding, markers or output");
    }
    const std::vector<Edge*>& edges = node.inputs[0].edges;
    for (std::size_t i = 0; i < edges.size(); ++i)
      deployment_.exits.push_back({sectionOf_[edges[i]->from->index], node.index, i});
  }

  std::size_t sectionBefore(const Node& node) const {
    std::optional<std::size_t> section;
    node.forEachInputEdge([&](const Edge& edge) {
      const std::size_t own = sectionOf_[edge.from->index];
      if (section.value_or(own) != own)
        refuse(node, "its streams come from different sources or shuffles, and so have no order");
      section = own;
    });
    if (!section) refuse(node, "no stream leads to it");
    return *section;
  }

  void place(const Node& node) {
    checkExact(node);
    const std::size_t before = sectionBefore(node);
    Section& section = deployment_.sections[before];
    const bool keyed = asKeyed(node) != nullptr, timed = node.inputs[0].timed;
    if (isStateless(node) || timesPartitions(node, section)) return join(node, before);
    // Read in one place, files keep the order that they have on one machine.
    if (section.kind == Kind::Files && !(keyed && timed)) section.kind = Kind::Whole;
    if (section.kind != Kind::Whole &&
        std::ranges::any_of(node.model().inputs, &InputModel::pushesBack)) {
      refuse(node, "it makes its source wait, which it cannot do from behind Kafka or a shuffle");
    }
    if (!keyed && node.model().keying)
      deployment_.warnings.push_back(
          node.name + ": its state cannot be split by key, so it runs as one instance");
    if (!keyed && (section.kind == Kind::Whole || section.kind == Kind::Single))
      return join(node, before);
    checkShuffle(node, section);
    deployment_.exits.push_back({before, node.index, 0, deployment_.sections.size()});
    open(node, {.kind = keyed ? Kind::Keyed : Kind::Single,
                .entry = deployment_.exits.size() - 1,
                .firesOnlyAtEnds = keyed && asKeyed(node)->firesOnlyAtEnds});
  }

  /// Whether it gives each of a source's partitions a watermark of its own, as on one machine.
  static bool timesPartitions(const Node& node, Section& section) {
    const EventTimeOptions* options = timeOptionsOf(node);
    if (options == nullptr || node.hasLogic() || node.inputs[0].timed || section.behind)
      return false;
    if (section.kind != Kind::Files && section.kind != Kind::Topics) return false;
    // Release 0.1 read files under a limit in one place, and its savepoints have that layout.
    const bool hasOwnLimit = options->jumpLimit && options->jumpLimit.isGiven;
    if (hasOwnLimit && section.kind == Kind::Files) return false;
    section.jumpLimit = options->jumpLimit;
    section.behind = options->lag + tick;
    return true;
  }

  void checkShuffle(const Node& node, const Section& from) const {
    if (node.inputs.size() != 1 || node.inputs[0].edges.size() != 1)
      refuse(node, "it keeps state over several streams, which have no order after a shuffle");
    if (node.inputs[0].type->save == nullptr)
      refuse(node, "its tuples must cross the network: give their type a WEIR_FIELDS list");
    if (from.kind != Kind::Keyed) return;
    const Node& head = graph_[from.nodes.front()];
    if (!node.inputs[0].timed || !asKeyed(head)->firesInOrderOfTime) {
      refuse(node, "it depends on the order of what comes from \"" + head.name +
                       "\", whose keys run apart; only the results of an event-time window can be "
                       "put in order again");
    }
  }

  const Blueprint& graph_;
  /// By a node's index.
  std::vector<std::size_t> sectionOf_;
  Deployment deployment_;
};

}  // namespace

Deployment deploymentOf(const Blueprint& graph) { return Planner(graph).plan(); }

}  // namespace weir::flink
