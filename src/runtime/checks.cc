#include "runtime/checks.h"

#include <algorithm>
#include <map>
#include <set>

#include "runtime/change_origins.h"
#include "runtime/topology.h"

namespace weir::detail {
namespace {

std::string outputName(const Node& node, std::size_t port) {
  return "output " + std::to_string(port) + " of " + quoted(node);
}

std::string producersOf(const Input& input) {
  std::string names;
  for (const Edge* edge : input.edges)
    names += (names.empty() ? "" : " and ") + quoted(*edge->from);
  return names;
}

void checkOutputModel(const Node& node, std::size_t port, Problems& problems) {
  const OutputModel& model = node.model().outputs[port];
  const auto complain = [&](const std::string& text) {
    problems.push_back({node.name, outputName(node, port) + " " + text});
  };
  const auto checkRange = [&](const char* field, std::size_t input) {
    if (input < node.inputs.size()) return;
    complain("names input " + std::to_string(input) + " in its " + field +
             ", but the operator has " + std::to_string(node.inputs.size()) +
             ": ports count from 0");
  };
  const bool preserving = model.punctuation == OutputPunctuation::Preserving;
  if (!model.windowPunctuationInputPort) {
    if (preserving && node.inputs.size() != 1) {
      complain("is Preserving, but does not say of which input: set windowPunctuationInputPort");
    }
  } else if (preserving) {
    checkRange("windowPunctuationInputPort", *model.windowPunctuationInputPort);
  } else {
    complain("has a windowPunctuationInputPort: make it Preserving, or remove that");
  }
  if (model.finalPunctuationPortScope) {
    for (const std::size_t input : *model.finalPunctuationPortScope) {
      checkRange("finalPunctuationPortScope", input);
    }
  }
}

/// Walks upstream from a port that expects window markers, to the operator that makes them.
void checkMarkersReach(const Node& consumer, std::size_t port, Problems& problems) {
  const std::string expects = inputName(consumer, port) + " expects window punctuation, but ";
  std::set<const Node*> visited{&consumer};
  for (const Node* node = &consumer;;) {
    const Input& input = node->inputs[port];
    if (input.edges.size() > 1) {
      const std::string place = node == &consumer ? "it" : inputName(*node, port);
      problems.push_back(
          {consumer.name, expects + "the streams of " + producersOf(input) + " meet at " + place +
                              ", which mixes their markers: punctuate the stream after they meet"});
      return;
    }
    const Edge& edge = *input.edges.front();
    node = edge.from;
    const OutputModel& output = node->model().outputs[edge.output];
    if (output.punctuation == OutputPunctuation::Generating) return;
    if (output.punctuation == OutputPunctuation::Free) {
      problems.push_back(
          {consumer.name,
           expects + outputName(*node, edge.output) +
               " carries none: punctuate the stream between them, or declare that output "
               "Generating or Preserving"});
      return;
    }
    if (!visited.insert(node).second) {
      problems.push_back(
          {consumer.name, expects + "its markers would only go round the loop through " +
                              quoted(*node) + ": punctuate the stream within the loop"});
      return;
    }
    port = output.windowPunctuationInputPort.value_or(0);
  }
}

/// The operator upstream at which a port's lack of event time begins.
const Node& whereTimeIsLost(const Node& node, std::size_t port) {
  const auto& edges = node.inputs[port].edges;
  const auto untimed = std::find_if(edges.begin(), edges.end(), [](const Edge* edge) {
    return !edge->back && !edge->from->outputs[edge->output].timed;
  });
  if (untimed == edges.end()) return *edges.front()->from;
  const Node& producer = *(*untimed)->from;
  const bool passesOn = producer.inputs.size() == 1 && !producer.inputs[0].timed;
  return passesOn ? whereTimeIsLost(producer, 0) : producer;
}

void checkInput(const Node& node, std::size_t port, Problems& problems) {
  const InputModel& model = node.model().inputs[port];
  if (model.punctuation == InputPunctuation::Expecting ||
      (model.punctuation == InputPunctuation::WindowBound && model.punctuationWindow)) {
    checkMarkersReach(node, port, problems);
  }
  if (model.changes == InputChanges::Refused && node.inputs[port].type->changes()) {
    problems.push_back({node.name, inputName(node, port) +
                                       " cannot take back a row, but the stream from " +
                                       producersOf(node.inputs[port]) +
                                       " has changes: use its final table, or map each change to "
                                       "a tuple without a kind"});
  }
  if (const Node* step = model.keepsVersions ? disorderedStepBefore(node.inputs[port]) : nullptr) {
    problems.push_back(
        {node.name, inputName(node, port) + " takes each change as of its event time, but " +
                        quoted(*step) +
                        " makes them in order of arrival, from rows that may be out of order: sort "
                        "those by time first (sortByTime, or TimeSort in SPL)"});
  }
  if (model.needsEventTime && !node.inputs[port].timed) {
    problems.push_back({node.name, inputName(node, port) +
                                       " needs event time, but the stream from " +
                                       quoted(whereTimeIsLost(node, port)) +
                                       " has none: add eventTime between them"});
  }
}

/// Two operators that use one file, which at least one of them writes.
struct FileClash {
  const Node *earlier, *later;
  /// Both only append whole rows.
  bool shared;
  std::string text;

  GraphError::Problem problem() const {
    return {later->name, text + ", which is the same file: write to another"};
  }
};

std::vector<FileClash> fileClashes(const std::vector<const Node*>& nodes) {
  std::vector<FileClash> clashes;
  std::map<std::string, std::pair<const Node*, const FileUse*>> users;
  const auto describe = [](const Node& node, const FileUse& use) {
    return quoted(node) + (use.written ? " writes " : " reads ") + use.path;
  };
  for (const Node* node : nodes) {
    for (const FileUse& use : node->model().files) {
      if (use.identity.empty()) continue;
      const auto [known, isNew] = users.try_emplace(use.identity, node, &use);
      const auto [otherNode, otherUse] = known->second;
      if (isNew || !(use.written || otherUse->written)) continue;
      // They write through one descriptor, and so in turn.
      if (use.path == "-" && otherUse->path == "-" && use.written && otherUse->written) continue;
      clashes.push_back({otherNode, node, use.shared && otherUse->shared,
                         describe(*otherNode, *otherUse) + " and " + describe(*node, use)});
    }
  }
  return clashes;
}

void addDownstream(const Node& node, std::set<const Node*>& found) {
  if (!found.insert(&node).second) return;
  for (const auto& output : node.outputs) {
    for (const auto& edge : output.edges) addDownstream(*edge->to, found);
  }
}

void checkAwaitedFiles(const Node& source, const AwaitedFiles& awaited, const Nodes& nodes,
                       Problems& problems, std::vector<std::string>& warnings) {
  std::set<const Node*> fed;
  addDownstream(source, fed);
  for (const auto& node : nodes) {
    for (const FileUse& use : node->model().files) {
      if (!use.written || use.identity.empty() || !awaited.includes(use)) continue;
      const std::string text = quoted(source) + " reads " + awaited.name + " and " + quoted(*node) +
                               " writes " + use.path + ", so the job would read its own output";
      if (!awaited.mayBeOwn) {
        problems.push_back({node->name, text + ": write elsewhere"});
      } else if (fed.contains(node.get())) {
        warnings.push_back(text);
      }
    }
  }
}

/// Returns the warnings.
std::vector<std::string> checkFiles(const Nodes& nodes, Problems& problems) {
  std::vector<const Node*> all;
  all.reserve(nodes.size());
  for (const auto& node : nodes) all.push_back(node.get());
  std::vector<std::string> warnings;
  for (const FileClash& clash : fileClashes(all)) {
    if (clash.shared) {
      warnings.push_back(clash.text + ", so their rows are mixed in it");
    } else {
      problems.push_back(clash.problem());
    }
  }
  for (const Node* node : all) {
    if (const auto& awaited = node->model().awaited)
      checkAwaitedFiles(*node, *awaited, nodes, problems, warnings);
  }
  return warnings;
}

}  // namespace

std::string quoted(const Node& node) { return '"' + node.name + '"'; }

std::string inputName(const Node& node, std::size_t port) {
  return "input " + std::to_string(port) + " of " + quoted(node);
}

void throwIfAny(const Problems& problems) {
  if (!problems.empty()) throw GraphError(problems);
}

void checkFilesOfRegions(const std::vector<Node*>& nodes, const std::set<const Node*>& members,
                         Problems& problems) {
  std::vector<const Node*> asAdded(nodes.begin(), nodes.end());
  std::sort(asAdded.begin(), asAdded.end(),
            [](const Node* a, const Node* b) { return a->index < b->index; });
  for (const FileClash& clash : fileClashes(asAdded)) {
    // `checkGraph` refuses those that are not shared.
    if (clash.shared && (members.contains(clash.earlier) || members.contains(clash.later))) {
      problems.push_back(clash.problem());
    }
  }
}

std::vector<std::string> checkGraph(const Nodes& nodes) {
  Problems problems;
  for (const auto& node : nodes) {
    for (std::size_t port = 0; port < node->outputs.size(); ++port) {
      checkOutputModel(*node, port, problems);
    }
    for (std::size_t port = 0; port < node->inputs.size(); ++port) {
      if (!node->inputs[port].edges.empty()) continue;
      problems.push_back({node->name, inputName(*node, port) + " has no stream: connect one"});
    }
  }
  // The remaining checks follow what the models say along the streams.
  throwIfAny(problems);
  for (const auto& node : nodes) {
    for (std::size_t port = 0; port < node->inputs.size(); ++port)
      checkInput(*node, port, problems);
  }
  std::vector<std::string> warnings = checkFiles(nodes, problems);
  throwIfAny(problems);

  for (const Node* node : uncontrolledLoops(nodes)) {
    warnings.push_back("the loop through " + quoted(*node) +
                       " passes no control port, so its tuples may multiply without bound");
  }
  return warnings;
}

}  // namespace weir::detail
