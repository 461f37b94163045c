// Saving and restoring a node: the runtime's own state for it, then the operator's.

#include <algorithm>

#include "core/descriptions.h"
#include "core/evolution.h"
#include "core/variables.h"
#include "runtime/execution.h"
#include "runtime/node.h"
#include "runtime/region/member.h"
#include "weir/core/key.h"

namespace weir::detail {
namespace {

/// An operator may have gained ports since it was saved.
PortRecord portOf(const std::vector<PortRecord>& ports, std::size_t index) {
  return index < ports.size() ? ports[index] : PortRecord{};
}

/// The description of an operator that has no other state.
constexpr std::string_view onlyWaiting = "tuples that wait for their turn";

std::string withDefinition(const std::string& text, const std::string& definition) {
  return definition.empty() ? text : text + std::string(definitionLead) + definition;
}

/// Release 0.1 kept the guard of an explicit `jumpLimit` as the operator's first handler. If the
/// description has one, this gives the rest of it.
std::optional<std::string> withoutOldGuard(const Node& node, std::string description) {
  if (node.outputs.empty() || !node.outputs[0].stamper) return std::nullopt;
  const std::string clause = "; " + describeSaved<SavedGuard>();
  const std::size_t place = description.find(clause);
  if (place == std::string::npos) return std::nullopt;
  return description.erase(place, clause.size());
}

/// Each handler has a checkpoint to itself, so one that misreads cannot mislead the next.
std::string partOf(StateHandler& handler) {
  Checkpoint checkpoint;
  handler.checkpoint(checkpoint);
  return std::move(checkpoint).bytes();
}

}  // namespace

NodeRecord recordOf(const OperatorState& state) {
  if (state.parts.empty()) throw StateError('"' + state.name + "\" has an empty checkpoint");
  Checkpoint part(state.parts.front());
  auto record = part.take<NodeRecord>();
  if (!part.atEnd()) record.runningTime = part.take<Timestamp>();
  if (part.nextIs<std::uint64_t>()) record.valuesHash = part.take<std::uint64_t>();
  if (!part.atEnd() && !record.outputs.empty()) part >> record.outputs[0].guard;
  return record;
}

std::vector<StateHandler*> Node::stateHandlers() const {
  std::vector<StateHandler*> handlers = op_->handlers_;
  if (auto* own = dynamic_cast<StateHandler*>(op_.get())) handlers.push_back(own);
  return handlers;
}

std::string Node::describeState() const {
  const std::string text = describeHandlers(false);
  return text.empty() ? text : withDefinition(text, definition);
}

bool Node::accepts(const std::string& description) const {
  if (description == onlyWaiting) return order_ && accepts({});
  if (const auto rest = withoutOldGuard(*this, description)) return accepts(*rest);
  const auto matches = [&](const std::string& text) {
    return !compareDescriptions(description, withDefinition(text, definition)).isRefused;
  };
  return matches(describeHandlers(false)) || matches(describeHandlers(true));
}

bool Node::hasValuesOf(const NodeRecord& record) const {
  return !notes.values || !record.valuesHash || hashKey(*notes.values) == *record.valuesHash;
}

std::string Node::describeHandlers(bool inOtherForms) const {
  std::string text;
  const auto add = [&](const std::string& part) { text += (text.empty() ? "" : "; ") + part; };
  if (!op_->forwardsWatermarks_) add("a watermark");
  for (const StateHandler* handler : stateHandlers()) {
    std::string own = inOtherForms ? handler->describeOtherForm() : "";
    if (own.empty()) own = handler->describeState();
    add(own.empty() ? "state of its own" : own);
  }
  return text.empty() && isSource() ? std::string(onlyEnded) : text;
}

bool Node::stillWaiting() const {
  for (std::size_t port = 0; port < inputs.size(); ++port) {
    if (!inputs[port].closed() && !model().inputs[port].control) return !stateHandlers().empty();
  }
  return false;
}

void Node::drain() {
  fireTimerIfDue();
  if (order_) order_->drain();
  call([&] {
    for (StateHandler* handler : stateHandlers()) handler->drain();
  });
}

void Node::recordOutputs(NodeRecord& record) const {
  record.outputs.clear();
  for (const Output& output : outputs) {
    record.outputs.push_back({output.closed, output.tuples.value(), output.watermark,
                              output.stamper ? output.stamper->save() : SavedGuard{}});
  }
}

void Node::recordOperator(NodeRecord& record) const {
  record.time = op_->time_;
  record.inputWatermark = op_->inputWatermark_;
  record.outputWatermark = op_->outputWatermark_;
  record.timer = timer_;
  record.inputs.clear();
  for (const Input& input : inputs)
    record.inputs.push_back({input.closed(), input.tuples->value()});
  record.counters = report().counters;
}

Snapshot Node::snapshot(const NodeRecord& record, std::int64_t cut) {
  Snapshot snapshot{this, {.name = name, .cut = cut}};
  if (member != nullptr) snapshot.lastReset = member->lastReset();
  std::vector<std::string>& parts = snapshot.state.parts;
  Checkpoint own;
  own << record << op_->runningTime();
  if (notes.values) own << hashKey(*notes.values);
  if (const SavedGuard guard = portOf(record.outputs, 0).guard; guard.hasSuspects()) own << guard;
  parts.push_back(std::move(own).bytes());
  call([&] {
    snapshot.state.description = describeState();
    for (StateHandler* handler : stateHandlers()) {
      const bool deferred = handler->prepareForNonBlockingCheckpoint(cut);
      if (deferred) snapshot.deferred.emplace_back(parts.size(), handler);
      parts.push_back(deferred ? "" : partOf(*handler));
    }
    if (!order_) return;
    parts.push_back(order_->save());
    if (snapshot.state.description.empty() && !order_->empty())
      snapshot.state.description = onlyWaiting;
  });
  return snapshot;
}

bool Node::completeSnapshot(Snapshot& snapshot) {
  return attempt(
      [&] {
        for (const auto& [part, handler] : snapshot.deferred) {
          snapshot.state.parts[part] = partOf(*handler);
        }
        std::size_t bytes = 0;
        for (const std::string& part : snapshot.state.parts) bytes += part.size();
        stateBytes_ = bytes;
      },
      [&] { return snapshot.lastReset; });
}

void Node::tellDurable(std::int64_t cut, std::int64_t retired) {
  call([&] {
    for (StateHandler* handler : stateHandlers()) {
      handler->regionCheckpointed(cut);
      if (retired > 0) handler->retireCheckpoint(retired);
    }
  });
}

void Node::restoreRunningTime(const NodeRecord& record) {
  if (!record.runningTime) return;
  Duration::rep downtime = 0;
  checkLoaded(!__builtin_sub_overflow(op_->now().time_since_epoch().count(),
                                      record.runningTime->time_since_epoch().count(), &downtime));
  op_->downtime_ = Duration(downtime);
}

void Node::restoreOutputs(const NodeRecord& record) {
  const bool wasOpen = finalsSubmitted_ < outputs.size();
  std::size_t finals = 0;
  for (std::size_t port = 0; port < outputs.size(); ++port) {
    const PortRecord saved = portOf(record.outputs, port);
    Output& output = outputs[port];
    output.finalSubmitted = output.closed = saved.closed;
    output.watermark = saved.watermark;
    if (output.stamper) output.stamper->load(saved.guard);
    output.idle = false;
    output.tuples.set(saved.tuples);
    finals += saved.closed;
  }
  finalsSubmitted_ = finals;
  if (model().submitters != Submitters::AnyThread || wasOpen == (finals < outputs.size())) return;
  wasOpen ? execution_->end() : execution_->begin();
}

void Node::restoreCounts(const NodeRecord& record) {
  for (std::size_t port = 0; port < outputs.size(); ++port) {
    outputs[port].tuples.set(portOf(record.outputs, port).tuples);
  }
  restoreOwnCounts(record);
}

void Node::restoreOwnCounts(const NodeRecord& record) {
  for (std::size_t port = 0; port < inputs.size(); ++port) {
    inputs[port].tuples->set(portOf(record.inputs, port).tuples);
  }
  const std::lock_guard lock(mutex_);
  for (const auto& [key, value] : record.counters) op_->counters_.try_emplace(key);
  for (auto& [key, counter] : op_->counters_) {
    const auto saved = record.counters.find(key);
    if (!counter.ofThisRun_) counter.set(saved == record.counters.end() ? 0 : saved->second);
  }
}

/// What each stream into an open port had said is forgotten. Its producer will `announce` it.
void Node::restoreOperator(const NodeRecord& record) {
  op_->time_ = record.time;
  op_->inputWatermark_ = record.inputWatermark;
  op_->outputWatermark_ = record.outputWatermark;
  op_->timeUnknown_ = false;
  restoreRunningTime(record);
  setTimer(record.timer);
  caughtUp_ = false;
  producing_ = isSource();
  for (auto& [buffer, limit] : op_->ports_) {
    if (submitsFromThreads_) break;
    buffer.clear();
    limit = 0;
  }
  valve_ = WatermarkValve(valveInputs_);
  if (order_) order_->clear();
  for (std::size_t port = 0; port < inputs.size(); ++port) {
    for (Edge* edge : inputs[port].edges) {
      edge->idle = false;
      edge->finalArrived = edge->ended = portOf(record.inputs, port).closed;
      if (edge->ended && edge->valveInput) valve_.end(*edge->valveInput);
    }
  }
  restoreOwnCounts(record);
}

void Node::resetHandlers(const OperatorState& state) {
  if (auto rest = withoutOldGuard(*this, state.description); rest && state.parts.size() > 1) {
    outputs[0].stamper->load(Checkpoint(state.parts[1]).take<SavedGuard>());
    OperatorState others = state;
    others.description = std::move(*rest);
    others.parts.erase(others.parts.begin() + 1);
    return resetHandlers(others);
  }
  try {
    loadHandlers(state);
  } catch (const ChangedType&) {
    // A description does not show every type, so some changes are found only now.
    if (!execution_->mayDropState(name)) throw;
    if (order_) order_->clear();
    for (StateHandler* handler : stateHandlers()) handler->resetToInitialState();
    execution_->warn(name + ": its saved state is dropped");
  }
}

void Node::loadHandlers(const OperatorState& state) {
  const std::vector<StateHandler*> handlers = stateHandlers();
  std::vector<std::string_view> parts(state.parts.begin(), state.parts.end());
  const std::string variables = adaptVariables(state.description, parts);
  if (parts.size() == handlers.size() + 2 && OrderedInputs::isSaved(state.parts.back())) {
    OrderedInputs::load(order_.get(), state.parts.back());
  } else if (parts.size() != handlers.size() + 1) {
    throw StateError("it has another number of state handlers than it had");
  }
  for (std::size_t i = 0; i < handlers.size(); ++i) {
    Checkpoint part{std::string(parts[i + 1])};
    if (!variables.empty() && handlers[i] == logic_->state()) part = Checkpoint(variables);
    handlers[i]->reset(part);
    if (!part.atEnd()) throw StateError("reset read less than checkpoint wrote");
    warnOfLosses(part);
  }
}

std::string Node::adaptVariables(const std::string& description,
                                 std::vector<std::string_view>& parts) {
  StateHandler* const handler = logic_ != nullptr ? logic_->state() : nullptr;
  const std::string all = describeHandlers(false);
  const std::string_view before = variablesClause(description), now = variablesClause(all);
  if (before == now || (handler == nullptr && !now.empty())) return {};
  TypeChange change;
  compareVariables(before, now, change);
  if (!change.dropped.empty()) execution_->warn(name + ": " + change.loss());

  const std::vector<StateHandler*>& declared = op_->handlers_;
  const std::size_t part = 1 + (std::ranges::find(declared, handler) - declared.begin());
  checkLoaded(part < parts.size() + (before.empty() ? 1 : 0));
  const auto place = parts.begin() + static_cast<std::ptrdiff_t>(part);
  if (handler == nullptr) {
    parts.erase(place);
    return {};
  }
  if (before.empty()) parts.emplace(place);
  handler->resetToInitialState();
  return rearrangeVariables(before, parts[part], now, partOf(*handler));
}

void Node::warnOfLosses(const Checkpoint& read) const {
  for (const std::string& loss : Evolution::lossesOf(read)) execution_->warn(name + ": " + loss);
}

void Node::announce() {
  afterOutput([this] {
    forEachOutputEdge([&](Edge& edge) {
      const Output& output = outputs[edge.output];
      const Timestamp watermark = output.watermark;
      if (watermark != minTime) edge.send({.timeline = {.after = watermark}}, false);
      if (output.caughtUp) edge.send(caughtUpMark);
      if (output.closed) edge.send(Punctuation::FinalMarker);
    });
  });
}

void Node::afterOutput(std::function<void()> task) {
  if (!submitsFromThreads_) return task();
  outputLane->mailbox().post(std::move(task));
}

void Node::onLane(std::function<void()> task) {
  if (lane->isCurrent()) return task();
  lane->mailbox().post(std::move(task));
}

}  // namespace weir::detail
