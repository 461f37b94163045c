#include "native/instance.h"

#include <algorithm>

namespace weir::flink {
namespace {

/// Stands where a stream leaves the section.
class Door final : public OperatorBase {
 public:
  explicit Door(std::function<void(const detail::RawBatch&)> leave)
      : OperatorBase({}, 1, {}), leave_(std::move(leave)) {}

  static void deliver(OperatorBase& op, const detail::RawBatch& batch, std::size_t, bool) {
    static_cast<Door&>(op).leave_(batch);
  }

 private:
  std::function<void(const detail::RawBatch&)> leave_;
};

}  // namespace

Instance::Instance(Blueprint graph, const Deployment& deployment, std::size_t section,
                   const Hooks& hooks)
    : graph_(std::move(graph)) {
  const Section& own = deployment.sections.at(section);
  for (const std::size_t index : own.nodes) nodes_.push_back(&graph_[index]);
  const bool readByHost = own.kind == Section::Kind::Topics;
  running_.assign(nodes_.begin() + (readByHost ? 1 : 0), nodes_.end());
  for (std::size_t i = 0; i < deployment.exits.size(); ++i) {
    if (deployment.exits[i].section == section) addExit(i, deployment.exits[i], hooks);
  }
  if (own.entry) entry_ = &deployment.exits[*own.entry].edgeIn(graph_);
  // This has a source keep track of its position from the start.
  head().placement.checkpointPeriod = Duration::max();

  execution_.emplace(running_, RunOptions{.onWarning = hooks.warn});
  if (readByHost) {
    for (detail::Output& output : head().outputs) output.batchSizeMax = SIZE_MAX;
    head().forEachOutputEdge([](detail::Edge& edge) { edge.queued = false; });
  }
  call([this] { execution_->start(); });
}

Instance::~Instance() {
  execution_->halt();
  execution_->finish();
}

void Instance::addExit(std::size_t number, const Exit& exit, const Hooks& hooks) {
  detail::Edge& edge = exit.edgeIn(graph_);
  const detail::Output& output = edge.source();
  auto door = std::make_unique<Door>(
      [number, leave = hooks.leave](const detail::RawBatch& batch) { leave(number, batch); });
  const detail::Dispatch::Deliver deliver = &Door::deliver;
  // It has the name of what it stands for, so that an error in printing blames the sink.
  detail::Node& node = *exits_.emplace_back(std::make_unique<detail::Node>(
      edge.to->name, std::move(door), std::span(&output.type, 1), std::span(&deliver, 1)));
  edge.to = &node;
  node.inputs[0].edges = {&edge};
  node.inputs[0].timed = output.timed;
  running_.push_back(&node);
  if (exit.leadsTo && output.timed) timed_.push_back(&edge);
}

void Instance::call(const std::function<void()>& action) {
  execution_->firstLane().claim();
  try {
    action();
    if (!execution_->stopping()) return;
  } catch (const detail::Stopped&) {  // NOLINT(bugprone-empty-catch): the execution knows why.
  }
  Report report;
  execution_->conclude(report);
  throw Error("an operator has asked the job to stop, which on Flink only its owner can do");
}

void Instance::receive(const detail::RawBatch& batch, std::size_t port) {
  call([&] {
    entry_ != nullptr ? entry_->receive(batch, true) : head().outputs[port].receive(batch, true);
  });
}

void Instance::end() {
  call([this] {
    if (entry_ != nullptr) return entry_->receive(Punctuation::FinalMarker);
    for (std::size_t port = 0; port < head().outputs.size(); ++port) {
      // A source that reads by itself stops once it has submitted this.
      running_.front() == &head() ? head().submit(port, Punctuation::FinalMarker)
                                  : head().outputs[port].receive(Punctuation::FinalMarker);
    }
  });
  while (step()) continue;
}

bool Instance::step() {
  bool submitted = false;
  call([&] { submitted = execution_->firstLane().step(); });
  return submitted;
}

bool Instance::ended() const {
  return std::ranges::all_of(nodes_, [](const detail::Node* node) {
    return std::ranges::all_of(node->inputs, &detail::Input::closed) &&
           std::ranges::all_of(node->outputs, &detail::Output::closed);
  });
}

Timestamp Instance::watermark() const {
  Timestamp least = maxTime;
  for (const detail::Edge* edge : timed_) {
    if (!edge->ended) least = std::min(least, edge->source().watermark.load());
  }
  return least;
}

bool Instance::idle() const {
  return !timed_.empty() && std::ranges::all_of(timed_, &detail::Edge::idle);
}

void Instance::save(Checkpoint& checkpoint) {
  call([&] {
    const std::vector<detail::OperatorState> states = execution_->checkpoint();
    checkpoint << states.size();
    for (const detail::OperatorState& state : states)
      checkpoint << state.name << state.description << state.parts;
  });
}

void Instance::load(Checkpoint& checkpoint) {
  const std::string changed = "the saved state does not fit the job, which has changed at \"";
  if (checkpoint.take<std::size_t>() != running_.size())
    throw StateError(changed + head().name + "\" or after it");
  std::vector<detail::OperatorState> states(running_.size());
  for (std::size_t i = 0; i < states.size(); ++i) {
    checkpoint >> states[i].name >> states[i].description >> states[i].parts;
    if (states[i].name == running_[i]->name && running_[i]->state.accepts(states[i].description))
      continue;
    const std::string description = running_[i]->state.describe();
    throw StateError(changed + running_[i]->name + "\": it keeps " + description + ", and \"" +
                     states[i].name + "\" kept " + states[i].description);
  }
  call([&] { execution_->reset(states); });
}

}  // namespace weir::flink
