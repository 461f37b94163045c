#include "weir/runtime/graph.h"

#include <algorithm>
#include <mutex>
#include <thread>

#include "runtime/checks.h"
#include "runtime/execution.h"
#include "runtime/node.h"
#include "runtime/region/plan.h"
#include "runtime/topology.h"
#include "weir/core/key.h"

namespace weir {

struct Graph::State {
  bool taken(const std::string& name) const {
    return std::any_of(nodes.begin(), nodes.end(),
                       [&](const auto& node) { return node->name == name; });
  }

  void checkNotStarted() const {
    if (execution) throw UsageError("the job has already been started: a job runs once");
  }

  detail::Node& nodeOf(OperatorId op) const {
    if (op.node >= nodes.size()) throw UsageError("the operator belongs to another graph");
    return *nodes[op.node];
  }

  void prepare(const RunOptions& options) {
    checkNotStarted();
    if (options.threads < 1 || options.threads > detail::keyGroupCount) {
      throw UsageError("a job runs on 1 to " + std::to_string(detail::keyGroupCount) +
                       " threads, not " + std::to_string(options.threads));
    }
    if (options.untilCaughtUp && (options.stateDirectory.empty() || options.stateIsTemporary)) {
      throw UsageError(
          "untilCaughtUp needs a stateDirectory that is kept, or what is in open windows is lost");
    }
    std::unique_lock lock(mutex);
    std::vector<detail::Node*> order = detail::arrange(nodes);
    const std::vector<std::string> warnings = detail::checkGraph(nodes);
    execution = std::make_unique<detail::Execution>(std::move(order), options);
    execution->prepareRecovery();
    if (cancelled) execution->noteCancelled();
    if (stopRequested) execution->stopNow();
    lock.unlock();
    for (const std::string& warning : warnings) execution->warn(warning);
  }

  void stop(bool atCut, bool cancels) {
    std::unique_lock lock(mutex);
    stopRequested = true;
    cancelled |= cancels;
    detail::Execution* running = execution.get();
    if (running != nullptr && cancels) running->noteCancelled();
    lock.unlock();
    if (running != nullptr) running->stop(atCut);
  }

  Report progress() const {
    Report result;
    for (const auto& node : nodes) result.operators.push_back(node->report());
    return result;
  }

  JobStatus status() {
    JobStatus result;
    std::unique_lock lock(mutex);
    if (execution) {
      lock.unlock();
      execution->describe(result);
    }
    for (const auto& node : nodes) {
      result.operators.push_back(node->status.read());
      node->forEachOutputEdge([&](const detail::Edge& edge) {
        result.streams.push_back({node->index, edge.output, edge.to->index, edge.input});
      });
    }
    return result;
  }

  Report report() const {
    Report result = progress();
    execution->conclude(result);
    return result;
  }

  std::vector<std::shared_ptr<const void>> kept;

  /// Guards the next three against `stop` and `status`.
  std::mutex mutex;
  bool stopRequested = false, cancelled = false;
  std::unique_ptr<detail::Execution> execution;

  /// After the execution, so that an operator's destructor may still use it.
  detail::Nodes nodes;
  std::thread background;
  FileChoice fileChoice;
};

detail::Nodes& detail::nodesOf(Graph& graph) { return graph.state_->nodes; }

detail::OperatorNotes& detail::notesOf(Graph& graph, OperatorId op) {
  return nodesOf(graph).at(op.node)->notes;
}

Graph::Graph() : state_(std::make_unique<State>()) {}

Graph::~Graph() {
  if (!state_->background.joinable()) return;
  state_->stop(false, true);
  state_->background.join();
}

std::size_t Graph::addNode(const std::string& name, std::unique_ptr<OperatorBase> op,
                           std::span<const detail::TupleType* const> types,
                           std::span<const detail::Dispatch::Deliver> handlers) {
  state_->checkNotStarted();
  if (!state_->fileChoice) op->checkFiles();
  std::string unique = name;
  for (int number = 2; state_->taken(unique); ++number) {
    unique = name + "-" + std::to_string(number);
  }
  state_->nodes.push_back(std::make_unique<detail::Node>(unique, std::move(op), types, handlers));
  return state_->nodes.back()->index = state_->nodes.size() - 1;
}

void Graph::connectPorts(PortId from, PortId to) {
  state_->checkNotStarted();
  detail::Node& producer = state_->nodeOf(from);
  detail::Node& consumer = state_->nodeOf(to);
  const std::string output = "output " + std::to_string(from.index);
  const std::string input = "input " + std::to_string(to.index);
  if (from.index >= producer.outputs.size()) {
    throw UsageError('"' + producer.name + "\" has no " + output);
  }
  if (to.index >= consumer.inputs.size())
    throw UsageError('"' + consumer.name + "\" has no " + input);
  if (producer.outputs[from.index].type != consumer.inputs[to.index].type) {
    throw UsageError(output + " of \"" + producer.name + "\" and " + input + " of \"" +
                     consumer.name + "\" carry different types");
  }
  auto& edges = producer.outputs[from.index].edges;
  edges.push_back(std::make_unique<detail::Edge>(producer, from.index, consumer, to.index));
  consumer.inputs[to.index].edges.push_back(edges.back().get());
}

void Graph::chooseFilesBy(FileChoice choice) { state_->fileChoice = std::move(choice); }

const FileChoice& Graph::fileChoice() const { return state_->fileChoice; }

void Graph::threaded(PortId input) {
  state_->checkNotStarted();
  state_->nodeOf(input).makeThreaded(input.index);
}

void detail::attachLogic(Graph& graph, OperatorId op, OperatorLogic& logic) {
  graph.state_->checkNotStarted();
  graph.state_->nodeOf(op).setLogic(logic);
}

void detail::keepAlive(Graph& graph, std::shared_ptr<const void> object) {
  graph.state_->kept.push_back(std::move(object));
}

void Graph::rename(OperatorId op, const std::string& name) {
  state_->checkNotStarted();
  detail::Node& node = state_->nodeOf(op);
  if (node.name != name && state_->taken(name)) {
    throw UsageError("there is already an operator named \"" + name + "\"");
  }
  node.name = name;
}

void Graph::define(OperatorId op, std::string text) {
  state_->checkNotStarted();
  state_->nodeOf(op).definition = std::move(text);
}

void Graph::consistent(OperatorId op, const RegionOptions& options) {
  state_->checkNotStarted();
  state_->nodeOf(op).placement.start = options;
}

void Graph::stepwise(OperatorId op) {
  state_->checkNotStarted();
  state_->nodeOf(op).placement.stepwise = true;
}

void Graph::autonomous(OperatorId op) {
  state_->checkNotStarted();
  state_->nodeOf(op).placement.autonomous = true;
}

void Graph::checkpointEvery(OperatorId op, Duration period) {
  state_->checkNotStarted();
  if (period <= Duration{}) throw UsageError("the period of checkpointEvery must be more than 0");
  state_->nodeOf(op).placement.checkpointPeriod = period;
}

std::vector<std::string> Graph::check() {
  state_->checkNotStarted();
  const std::vector<detail::Node*> order = detail::arrange(state_->nodes);
  std::vector<std::string> warnings;
  detail::Problems problems;
  const auto collect = [&](const auto& step) {
    try {
      step();
    } catch (const GraphError& error) {
      problems.insert(problems.end(), error.problems().begin(), error.problems().end());
    }
  };
  collect([&] { warnings = detail::checkGraph(state_->nodes); });
  collect([&] { detail::planRegions(order, std::nullopt); });
  detail::throwIfAny(problems);
  return warnings;
}

Report Graph::run(const RunOptions& options) {
  state_->prepare(options);
  state_->execution->run();
  return state_->report();
}

void Graph::start(const RunOptions& options) {
  state_->prepare(options);
  state_->background = std::thread([this] { state_->execution->run(); });
}

Report Graph::wait() {
  if (!state_->background.joinable()) throw UsageError("wait follows start, once");
  state_->background.join();
  return state_->report();
}

Report Graph::progress() const { return state_->progress(); }

JobStatus Graph::status() const { return state_->status(); }

void Graph::stop() { state_->stop(true, false); }

void Graph::cancel() { state_->stop(true, true); }

}  // namespace weir
