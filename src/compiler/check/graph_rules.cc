#include "compiler/check/graph_rules.h"

#include <algorithm>
#include <map>
#include <set>

#include "compiler/topology.h"
#include "weir/runtime/graph.h"

namespace weir::compiler {
namespace {

template <class In, class Out>
struct StandIn final : Operator<In, Out> {
  using Operator<In, Out>::Operator;
};

template <class Out>
struct StandIn<Inputs<int>, Out> final : Operator<Inputs<int>, Out> {
  using Operator<Inputs<int>, Out>::Operator;
  void process(const int& /*tuple*/, std::size_t /*port*/) override {}
};

OperatorId addStandIn(Graph& graph, const std::string& name, const OperatorModel& model) {
  const auto add = [&]<class In>(In) -> OperatorId {
    if (model.outputs.empty()) return graph.add<StandIn<In, Outputs<>>>(name, model);
    return graph.add<StandIn<In, Outputs<int>>>(name, model);
  };
  return model.inputs.empty() ? add(Inputs<>()) : add(Inputs<int>());
}

OperatorModel blamelessModel(const Invocation& invocation) {
  return {std::vector<InputModel>(invocation.inputs.size()),
          std::vector<OutputModel>(
              invocation.outputs.size(),
              {.punctuation = OutputPunctuation::Generating, .time = OutputTime::Assigned})};
}

RegionOptions optionsOf(const ConsistentAnnotation& annotation) {
  const auto sign = [](const ExpressionPtr& value) {
    return Duration(!value || value->number().value_or(1) > 0);
  };
  const ExpressionPtr& attempts = annotation.maxConsecutiveResetAttempts;
  return {annotation.operatorDriven ? RegionTrigger::OperatorDriven : RegionTrigger::Periodic,
          sign(annotation.period), sign(annotation.drainTimeout), sign(annotation.resetTimeout),
          attempts ? attempts->integer().value_or(0) : 0};
}

/// The engine speaks to those who write C++.
std::string inSplTerms(std::string text) {
  const std::pair<std::string_view, std::string_view> terms[] = {
      {"add eventTime between them", "put @eventTime(eventTimeAttribute = ...) on it"},
      {", or declare that output Generating or Preserving", ""},
      {"punctuate the stream", "put a Punctor"},
      {"checkpointEvery", "config checkpoint"},
      {"make it autonomous", "mark it @autonomous"}};
  for (const auto& [from, to] : terms) {
    if (const std::size_t at = text.find(from); at != std::string::npos)
      text.replace(at, from.size(), to);
  }
  return text;
}

}  // namespace

void checkGraphRules(const Program& program, const std::vector<bool>& sound,
                     Diagnostics& diagnostics) {
  Graph graph;
  std::map<std::string, Position> positions;
  std::set<std::string> unsound;
  for (const Invocation& invocation : program.invocations) {
    const bool isSound = sound[positions.size()];
    positions[invocation.name] = invocation.position;
    if (!isSound) unsound.insert(invocation.name);
    OperatorModel model = isSound ? modelOf(invocation) : blamelessModel(invocation);
    for (OutputModel& output : model.outputs) {
      if (invocation.eventTime) output.time = OutputTime::Assigned;
    }
    const OperatorId op = addStandIn(graph, invocation.name, model);
    if (invocation.consistent) graph.consistent(op, optionsOf(*invocation.consistent));
    if (invocation.autonomous) graph.autonomous(op);
    if (invocation.checkpointPeriod) graph.checkpointEvery(op, tick);
  }
  for (const Connection& connection : program.connections) {
    PortId from{connection.from.invocation, connection.from.port};
    if (const auto left = regionLeftBy(connection, program)) {
      // Each channel sends its own window markers, so together they mean nothing.
      const OperatorId meeting = addStandIn(
          graph, "the parallel channels of " + program.parallelRegions[*left].name, {{{}}, {{}}});
      graph.connectPorts(from, {meeting.node, 0});
      from = {meeting.node, 0};
    }
    graph.connectPorts(from, {connection.to.invocation, connection.to.port});
  }
  try {
    graph.check();
  } catch (const GraphError& error) {
    for (const auto& [name, text] : error.problems()) {
      if (unsound.contains(name)) continue;
      const std::string said = inSplTerms(text);
      const std::size_t colon = std::min(said.rfind(": "), said.size());
      diagnostics.error(positions[name], said.substr(0, colon),
                        said.substr(std::min(colon + 2, said.size())));
    }
  }
}

}  // namespace weir::compiler
