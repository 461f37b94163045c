#include "runtime/node/state.h"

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

std::string NodeState::describe() const {
  const std::string text = describeHandlers(false);
  return text.empty() ? text : withDefinition(text, node_.definition);
}

bool NodeState::accepts(const std::string& description) const {
  if (description == onlyWaiting) return node_.order_ && accepts({});
  if (const auto rest = withoutOldGuard(node_, description)) return accepts(*rest);
  const auto matches = [&](const std::string& text) {
    return !compareDescriptions(description, withDefinition(text, node_.definition)).isRefused;
  };
  return matches(describeHandlers(false)) || matches(describeHandlers(true));
}

bool NodeState::hasValuesOf(const NodeRecord& record) const {
  return !node_.notes.values || !record.valuesHash ||
         hashKey(*node_.notes.values) == *record.valuesHash;
}

std::string NodeState::describeHandlers(bool inOtherForms) const {
  std::string text;
  const auto add = [&](const std::string& part) { text += (text.empty() ? "" : "; ") + part; };
  if (!node_.op_->forwardsWatermarks_) add("a watermark");
  for (const StateHandler* handler : node_.stateHandlers()) {
    std::string own = inOtherForms ? handler->describeOtherForm() : "";
    if (own.empty()) own = handler->describeState();
    add(own.empty() ? "state of its own" : own);
  }
  return text.empty() && node_.isSource() ? std::string(onlyEnded) : text;
}

void NodeState::drain() {
  node_.fireTimerIfDue();
  if (node_.order_) node_.order_->drain();
  node_.call([&] {
    for (StateHandler* handler : node_.stateHandlers()) handler->drain();
  });
}

void NodeState::recordOutputs(NodeRecord& record) const {
  record.outputs.clear();
  for (const Output& output : node_.outputs) {
    record.outputs.push_back({output.closed, output.tuples.value(), output.watermark,
                              output.stamper ? output.stamper->save() : SavedGuard{}});
  }
}

void NodeState::recordOperator(NodeRecord& record) const {
  record.time = node_.op_->time_;
  record.inputWatermark = node_.op_->inputWatermark_;
  record.outputWatermark = node_.op_->outputWatermark_;
  record.timer = node_.timer_;
  record.inputs.clear();
  for (const Input& input : node_.inputs)
    record.inputs.push_back({input.closed(), input.tuples->value()});
  record.counters = node_.report().counters;
}

Snapshot NodeState::snapshot(const NodeRecord& record, std::int64_t cut) {
  Snapshot snapshot{&node_, {.name = node_.name, .cut = cut}};
  if (node_.member != nullptr) snapshot.lastReset = node_.member->lastReset();
  std::vector<std::string>& parts = snapshot.state.parts;
  Checkpoint own;
  own << record << node_.op_->runningTime();
  if (node_.notes.values) own << hashKey(*node_.notes.values);
  if (const SavedGuard guard = portOf(record.outputs, 0).guard; guard.hasSuspects()) own << guard;
  parts.push_back(std::move(own).bytes());
  node_.call([&] {
    snapshot.state.description = describe();
    for (StateHandler* handler : node_.stateHandlers()) {
      const bool deferred = handler->prepareForNonBlockingCheckpoint(cut);
      if (deferred) snapshot.deferred.emplace_back(parts.size(), handler);
      parts.push_back(deferred ? "" : partOf(*handler));
    }
    if (!node_.order_) return;
    parts.push_back(node_.order_->save());
    if (snapshot.state.description.empty() && !node_.order_->empty())
      snapshot.state.description = onlyWaiting;
  });
  return snapshot;
}

bool NodeState::completeSnapshot(Snapshot& snapshot) {
  return node_.attempt(
      [&] {
        for (const auto& [part, handler] : snapshot.deferred) {
          snapshot.state.parts[part] = partOf(*handler);
        }
        std::size_t bytes = 0;
        for (const std::string& part : snapshot.state.parts) bytes += part.size();
        bytes_ = bytes;
      },
      [&] { return snapshot.lastReset; });
}

void NodeState::tellDurable(std::int64_t cut, std::int64_t retired) {
  node_.call([&] {
    for (StateHandler* handler : node_.stateHandlers()) {
      handler->regionCheckpointed(cut);
      if (retired > 0) handler->retireCheckpoint(retired);
    }
  });
}

void NodeState::restoreRunningTime(const NodeRecord& record) {
  if (!record.runningTime) return;
  Duration::rep downtime = 0;
  checkLoaded(!__builtin_sub_overflow(node_.op_->now().time_since_epoch().count(),
                                      record.runningTime->time_since_epoch().count(), &downtime));
  node_.op_->downtime_ = Duration(downtime);
}

void NodeState::restoreOutputs(const NodeRecord& record) {
  const bool wasOpen = node_.finalsSubmitted_ < node_.outputs.size();
  std::size_t finals = 0;
  for (std::size_t port = 0; port < node_.outputs.size(); ++port) {
    const PortRecord saved = portOf(record.outputs, port);
    Output& output = node_.outputs[port];
    output.finalSubmitted = output.closed = saved.closed;
    output.watermark = saved.watermark;
    if (output.stamper) output.stamper->load(saved.guard);
    output.idle = false;
    output.tuples.set(saved.tuples);
    finals += saved.closed;
  }
  node_.finalsSubmitted_ = finals;
  if (node_.model().submitters != Submitters::AnyThread ||
      wasOpen == (finals < node_.outputs.size()))
    return;
  wasOpen ? node_.execution_->end() : node_.execution_->begin();
}

void NodeState::restoreCounts(const NodeRecord& record) {
  for (std::size_t port = 0; port < node_.outputs.size(); ++port) {
    node_.outputs[port].tuples.set(portOf(record.outputs, port).tuples);
  }
  restoreOwnCounts(record);
}

void NodeState::restoreOwnCounts(const NodeRecord& record) {
  for (std::size_t port = 0; port < node_.inputs.size(); ++port) {
    node_.inputs[port].tuples->set(portOf(record.inputs, port).tuples);
  }
  const std::lock_guard lock(node_.countersMutex_);
  for (const auto& [key, value] : record.counters) node_.op_->counters_.try_emplace(key);
  for (auto& [key, counter] : node_.op_->counters_) {
    const auto saved = record.counters.find(key);
    if (!counter.ofThisRun_) counter.set(saved == record.counters.end() ? 0 : saved->second);
  }
}

/// What each stream into an open port had said is forgotten. Its producer will `announce` it.
void NodeState::restoreOperator(const NodeRecord& record) {
  node_.op_->time_ = record.time;
  node_.op_->inputWatermark_ = record.inputWatermark;
  node_.op_->outputWatermark_ = record.outputWatermark;
  node_.op_->timeUnknown_ = false;
  restoreRunningTime(record);
  node_.setTimer(record.timer);
  node_.caughtUp_ = false;
  node_.producing_ = node_.isSource();
  for (auto& [buffer, limit] : node_.op_->ports_) {
    if (node_.submitsFromThreads_) break;
    buffer.clear();
    limit = 0;
  }
  node_.valve_ = WatermarkValve(node_.valveInputs_);
  if (node_.order_) node_.order_->clear();
  for (std::size_t port = 0; port < node_.inputs.size(); ++port) {
    for (Edge* edge : node_.inputs[port].edges) {
      edge->idle = false;
      edge->finalArrived = edge->ended = portOf(record.inputs, port).closed;
      if (edge->ended && edge->valveInput) node_.valve_.end(*edge->valveInput);
    }
  }
  restoreOwnCounts(record);
}

void NodeState::resetHandlers(const OperatorState& state) {
  if (auto rest = withoutOldGuard(node_, state.description); rest && state.parts.size() > 1) {
    node_.outputs[0].stamper->load(Checkpoint(state.parts[1]).take<SavedGuard>());
    OperatorState others = state;
    others.description = std::move(*rest);
    others.parts.erase(others.parts.begin() + 1);
    return resetHandlers(others);
  }
  try {
    loadHandlers(state);
  } catch (const ChangedType&) {
    // A description does not show every type, so some changes are found only now.
    if (!node_.execution_->mayDropState(node_.name)) throw;
    if (node_.order_) node_.order_->clear();
    for (StateHandler* handler : node_.stateHandlers()) handler->resetToInitialState();
    node_.execution_->warn(node_.name + ": its saved state is dropped");
  }
}

void NodeState::loadHandlers(const OperatorState& state) {
  const std::vector<StateHandler*> handlers = node_.stateHandlers();
  std::vector<std::string_view> parts(state.parts.begin(), state.parts.end());
  const std::string variables = adaptVariables(state.description, parts);
  if (parts.size() == handlers.size() + 2 && OrderedInputs::isSaved(state.parts.back())) {
    OrderedInputs::load(node_.order_.get(), state.parts.back());
  } else if (parts.size() != handlers.size() + 1) {
    throw StateError("it has another number of state handlers than it had");
  }
  for (std::size_t i = 0; i < handlers.size(); ++i) {
    Checkpoint part{std::string(parts[i + 1])};
    if (!variables.empty() && handlers[i] == node_.logic_->state()) part = Checkpoint(variables);
    handlers[i]->reset(part);
    if (!part.atEnd()) throw StateError("reset read less than checkpoint wrote");
    warnOfLosses(part);
  }
}

std::string NodeState::adaptVariables(const std::string& description,
                                      std::vector<std::string_view>& parts) {
  StateHandler* const handler = node_.logic_ != nullptr ? node_.logic_->state() : nullptr;
  const std::string all = describeHandlers(false);
  const std::string_view before = variablesClause(description), now = variablesClause(all);
  if (before == now || (handler == nullptr && !now.empty())) return {};
  TypeChange change;
  compareVariables(before, now, change);
  if (!change.dropped.empty()) node_.execution_->warn(node_.name + ": " + change.loss());

  const std::vector<StateHandler*>& declared = node_.op_->handlers_;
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

void NodeState::warnOfLosses(const Checkpoint& read) const {
  for (const std::string& loss : Evolution::lossesOf(read))
    node_.execution_->warn(node_.name + ": " + loss);
}

}  // namespace weir::detail
