#include "runtime/node.h"

#include <algorithm>
#include <utility>

#include "runtime/execution.h"
#include "runtime/lane.h"
#include "runtime/region/region.h"
#include "runtime/time/source_plan.h"
#include "weir/runtime/detail/operator_logic.h"

namespace weir::detail {

Node::Node(std::string nodeName, std::unique_ptr<OperatorBase> op,
           std::span<const TupleType* const> types, std::span<const Dispatch::Deliver> handlers)
    : name(std::move(nodeName)),
      threads(*this, op->threadsWanted_),
      op_(std::move(op)),
      submitsFromThreads_(model().submitters != Submitters::None || op_->threadsWanted_ > 0),
      stateless_(stateHandlers().empty()) {
  for (std::size_t port = 0; port < model().inputs.size(); ++port) {
    const std::size_t listed = std::min(port, types.size() - 1);
    const TupleType* const own = model().inputs[port].type;
    inputs.push_back({own != nullptr ? own : types[listed], handlers[listed]});
  }
  for (const auto& port : op_->ports_) outputs.emplace_back(port.buffer.type());
  if (const EventTimeOptions* options = stage() != nullptr ? stage()->timeOptions() : nullptr)
    outputs[0].stamper = std::make_unique<Stamper>(*options, outputs[0].watermark);
}

std::vector<Edge*> Node::dataEdges() const {
  std::vector<Edge*> edges;
  forEachInputEdge([&](Edge& edge) {
    if (!model().inputs[edge.input].control) edges.push_back(&edge);
  });
  return edges;
}

bool Node::pushesBack() const {
  return std::ranges::any_of(model().inputs, &InputModel::pushesBack);
}

void Node::makeThreaded(std::size_t port) {
  if (port >= inputs.size()) {
    throw UsageError('"' + name + "\" has no input " + std::to_string(port));
  }
  op_->model_.inputs[port].threaded = true;
}

void Node::setLogic(OperatorLogic& logic) {
  if (hasLogic()) throw UsageError('"' + name + "\" already has logic");
  logic_ = &logic;
  logic.operator_ = op_.get();
  op_->counters_.merge(logic.counters_);
  if (StateHandler* handler = logic.state()) {
    op_->handlers_.push_back(handler);
    stateless_ = false;
  }
}

void Node::call(Hook hook) {
  if (execution_->stopping()) throw Stopped{};
  if (member != nullptr && member->doomed()) return;
  inHook_.store(true, std::memory_order_relaxed);
  const bool succeeded = attempt(
      [&] {
        op_->time_ = std::max(op_->time_, op_->outputWatermark_ + tick);
        hook();
        flush();
      },
      [this] { return member->lastReset(); });
  inHook_.store(false, std::memory_order_relaxed);
  if (!succeeded && execution_->stopping()) throw Stopped{};
}

void Node::fail(const Blamed& blamed, const std::function<std::int64_t()>& lastReset) {
  if (member == nullptr) return execution_->fail(blamed.operatorName, blamed.cause);
  member->region().fail(blamed.operatorName, blamed.cause, lastReset());
}

bool Node::running() const { return member == nullptr || member->running(); }

void Node::noteChanged() const {
  if (member != nullptr) member->noteChanged();
}

bool Node::stepwise() const { return placement.stepwise && execution_->batchSizeMax() == SIZE_MAX; }

std::size_t Node::batchSize() const { return stepwise() ? 1 : execution_->batchSize(); }

bool Node::fusesWith(const Node& next) const {
  if (next.hasLogic()) return false;
  if (member == nullptr || next.member == nullptr) return member == next.member;
  return &member->region() == &next.member->region();
}

void Node::attach(Execution& execution) {
  execution_ = &execution;
  op_->node_ = this;
  for (std::size_t port = 0; port < outputs.size(); ++port) {
    outputs[port].batchSizeMax = stepwise() ? 1 : execution.batchSizeMax();
    op_->ports_[port].buffer.timed = outputs[port].timed;
  }
  for (std::size_t port = 0; port < inputs.size(); ++port) {
    if (!inputs[port].timed || model().inputs[port].control) continue;
    for (Edge* edge : inputs[port].edges) {
      if (!edge->back) edge->valveInput = valveInputs_++;
    }
  }
  valve_ = WatermarkValve(valveInputs_);
  if (isSource()) produceAgain();
  if (model().submitters == Submitters::AnyThread && !outputs.empty()) execution.begin();
}

bool Node::orderInputs() {
  if (std::optional<OrderPlan> plan = planOrder(*this))
    order_ = std::make_unique<OrderedInputs>(*this, std::move(*plan));
  return order_ != nullptr;
}

void Node::allPortsReady() {
  if (isSource()) sourcePlan_ = std::make_shared<SourcePlan>(planSource(*this));
  call([&] { op_->allPortsReady(); });
}

const SourcePlan& Node::sourcePlan() const {
  if (!sourcePlan_) throw UsageError("only a source has a plan, and only once its ports are ready");
  return *sourcePlan_;
}

void Node::prepareToShutdown() {
  execution_->attempt(name, [&] { op_->prepareToShutdown(); });
}

void Node::close() {
  for (auto& port : op_->ports_) {
    if (!submitsFromThreads_) port.limit = 0;
  }
  lane->claim();
  closing_ = true;
  execution_->attempt(name, [&] { op_->close(); });
  closing_ = false;
}

OperatorReport Node::report() const {
  OperatorReport report{.name = name};
  for (const Input& input : inputs) report.in.push_back(input.tuples->value());
  for (const Output& output : outputs) report.out.push_back(output.tuples.value());
  if (!outputs.empty()) report.watermark = outputs.front().watermark;
  const std::lock_guard lock(countersMutex_);
  for (const auto& [key, counter] : op_->counters_) report.counters[key] = counter.value();
  return report;
}

Counter& Node::counter(const std::string& counterName) {
  const std::lock_guard lock(countersMutex_);
  return op_->counters_[counterName];
}

void Node::receive(Edge& edge, const RawBatch& batch, bool exclusive) {
  if (edge.ended) return;
  noteChanged();
  fireTimerIfDue();
  inputs[edge.input].tuples->add(static_cast<std::int64_t>(batch.size));
  if (edge.orderedInput) return order_->receive(edge, batch);
  if (std::exchange(edge.idle, false)) valve_.activate(*edge.valveInput);
  call([&] {
    deliver({batch.tuples, batch.size, joinWatermarks(edge, batch)}, edge.input, exclusive);
  });
}

void Node::take(std::span<PortRun> runs) {
  // A stream that has been idle, or reset, may be behind the operator.
  Timestamp watermark = op_->inputWatermark_;
  for (auto& [port, batch] : runs) {
    if (batch.timeline.times == nullptr) continue;
    batch.timeline.floor = watermark;
    batch.timeline.after = watermark = std::max(watermark, batch.timeline.after);
  }
  call([&] {
    hasLogic() ? op_->OperatorBase::processInterleaved(runs) : op_->processInterleaved(runs);
    op_->advanceWatermark(watermark);
  });
}

void Node::advanceWatermark(Timestamp watermark) {
  if (watermark > op_->inputWatermark_) call([&] { op_->advanceWatermark(watermark); });
}

Timestamp Node::runAhead(Timestamp watermark) {
  Timestamp wanted = minTime;
  call([&] { wanted = op_->onInputAhead(watermark); });
  return wanted;
}

void Node::noteRanAhead() { op_->counter("ran ahead").add(); }

void Node::deliver(const RawBatch& batch, std::size_t port, bool exclusive) {
  if (hasLogic() && logic_->hearsTuples()) {
    deliverSingly(batch, port, exclusive);
  } else if (batch.size > 0) {
    inputs[port].deliver(*op_, batch, port, exclusive);
  }
  op_->advanceWatermark(batch.timeline.after);
}

void Node::deliverSingly(const RawBatch& batch, std::size_t port, bool exclusive) {
  const Input& input = inputs[port];
  for (std::size_t i = 0; i < batch.size; ++i) {
    const RawBatch one = batch.slice(*input.type, i, i + 1);
    try {
      logic_->onTuple(one.tuples, port);
      input.deliver(*op_, one, port, exclusive);
    } catch (const std::exception& error) {
      if (!logic_->survives(error)) throw;
      op_->timeUnknown_ = false;
    }
  }
}

void Node::deliver(Punctuation punctuation, std::size_t port) {
  inputs[port].markers->add();
  if (hasLogic()) logic_->onPunct(punctuation, port);
  op_->process(punctuation, port);
}

/// Restates a batch's timeline in the operator's watermark, which all its streams have a say in.
Timeline Node::joinWatermarks(const Edge& edge, const RawBatch& batch) {
  if (!inputs[edge.input].timed) return {};
  // After a reset, the streams may be behind the operator.
  const Timestamp floor = op_->inputWatermark_;
  const Timeline& own = batch.timeline;
  if (edge.valveInput && valveInputs_ == 1) {
    return {own.times, own.watermarks, std::max(own.floor, floor), std::max(own.after, floor)};
  }

  const auto join = [&](Timestamp watermark) {
    return edge.valveInput ? std::max(floor, valve_.advance(*edge.valveInput, watermark)) : floor;
  };
  Timeline joined{.times = own.times};
  if (own.times == nullptr) {
    // Only a loop can bring tuples without event time to a port that has it.
    times_.assign(batch.size, op_->time_);
    joined.times = times_.data();
  }
  watermarks_.resize(batch.size);
  for (std::size_t i = 0; i < batch.size; ++i) {
    watermarks_[i] = join(own.times == nullptr ? minTime : own.watermarkAt(i));
  }
  joined.watermarks = watermarks_.data();
  joined.after = join(own.after);
  return joined;
}

void Node::receive(Edge& edge, Punctuation punctuation) {
  if (edge.ended) return;
  noteChanged();
  fireTimerIfDue();
  edge.caughtUp |= punctuation == caughtUpMark;
  edge.finalArrived |= punctuation == Punctuation::FinalMarker;
  if (edge.orderedInput) {
    order_->receive(edge, punctuation);
  } else if (punctuation == idleMark) {
    receiveIdle(edge);
  } else if (punctuation != caughtUpMark) {
    if (edge.finalArrived && edge.valveInput) advanceWatermark(valve_.end(*edge.valveInput));
    take(edge, punctuation);
  }
  if (punctuation == caughtUpMark || edge.finalArrived) forwardCaughtUp();
}

void Node::take(Edge& edge, Punctuation punctuation) {
  if (punctuation == Punctuation::WindowMarker) {
    return call([&] { deliver(punctuation, edge.input); });
  }
  edge.ended = true;
  if (inputs[edge.input].closed()) closeInput(edge.input);
  forwardIdleness();
}

void Node::closeInput(std::size_t port) {
  const auto closed = [&](std::size_t input) { return inputs[input].closed(); };
  const bool allClosed =
      std::all_of(inputs.begin(), inputs.end(), [](const Input& input) { return input.closed(); });
  call([&] {
    deliver(Punctuation::FinalMarker, port);
    for (std::size_t output = 0; output < outputs.size(); ++output) {
      const auto& scope = model().outputs[output].finalPunctuationPortScope;
      const bool due =
          scope ? !scope->empty() && std::all_of(scope->begin(), scope->end(), closed) : allClosed;
      if (due) submit(output, Punctuation::FinalMarker);
    }
  });
  noteIfFinished();
}

void Node::noteIfFinished() {
  if (!finished()) return;
  timer_ = maxTime;
  if (member != nullptr) member->noteFinished();
}

bool Node::finished() const {
  return finalsSubmitted_ == outputs.size() && !(isSource() && outputs.empty()) &&
         std::all_of(inputs.begin(), inputs.end(), [](const Input& in) { return in.closed(); });
}

void Node::produce() {
  noteChanged();
  call([&] { producing_ = !finished() && op_->produce(); });
  backpressure.endTurn();
  forwardCaughtUpIfOwed();
  isSource() ? endSourceIfSpent() : noteIfFinished();
}

void Node::endSourceIfSpent() {
  if (!isSource() || producing_ || threads.anyRunning() || timer_ != maxTime) return;
  if (model().submitters == Submitters::AnyThread || !running() || execution_->stopAsked()) return;
  if (execution_->untilCaughtUp()) {
    sendCaughtUp();
    if (!caughtUp_.exchange(!outputsClosed())) execution_->wakeLanes();
    return;
  }
  call([&] {
    for (std::size_t port = 0; port < outputs.size(); ++port) {
      if (!outputs[port].finalSubmitted) submit(port, Punctuation::FinalMarker);
    }
  });
  noteIfFinished();
}

void Node::setTimer(Timestamp time) {
  if (!lane->isCurrent()) throw UsageError("setTimer is for the operator's hooks, not its threads");
  timer_ = time;
  if (!std::exchange(everSetTimer_, true)) lane->addTimed(*this);
}

/// A job that has caught up lets out the tuples that wait, but does not wait for a window's clock.
bool Node::timerCounts() const {
  if (!running()) return false;
  if (isSource()) return !heldBack();
  return !execution_->caughtUp() || pushesBack();
}

void Node::fireTimerIfDue() {
  if (timer() == maxTime) return;
  if (finished()) timer_ = maxTime;
  const Timestamp now = execution_->clock().now();
  if (now < timer_) return;
  timer_ = maxTime;
  noteChanged();
  call([&] { op_->onTimer(now); });
  forwardIdleness();
  forwardCaughtUpIfOwed();
  backpressure.endTurn();
  noteIfFinished();
  endSourceIfSpent();
}

void Node::receiveIdle(Edge& edge) {
  if (!edge.valveInput) return;
  edge.idle = true;
  call([&] { op_->advanceWatermark(valve_.idle(*edge.valveInput)); });
  forwardIdleness();
}

void Node::forwardIdleness() {
  // No watermark downstream may overtake the tuples that wait in the operator.
  if (valveInputs_ == 0 || op_->watermarkLimit_ != maxTime) return;
  if (order_ ? !order_->allIdle() : !valve_.allIdle()) return;
  if (op_->inputWatermark_ != maxTime) call([&] { submitIdle(); });
}

void Node::forwardCaughtUp() {
  bool all = true, any = false;
  forEachInputEdge(
      [&](const Edge& edge) { all &= edge.caughtUp || edge.finalArrived || edge.back; });
  forEachInputEdge([&](const Edge& edge) { any |= edge.caughtUp; });
  owesCaughtUp_ = all && any;
  forwardCaughtUpIfOwed();
}

void Node::forwardCaughtUpIfOwed() {
  if (!owesCaughtUp_ || (pushesBack() && (producing_ || timer_ != maxTime))) return;
  owesCaughtUp_ = false;
  sendCaughtUp();
}

std::vector<StateHandler*> Node::stateHandlers() const {
  std::vector<StateHandler*> handlers = op_->handlers_;
  if (auto* own = dynamic_cast<StateHandler*>(op_.get())) handlers.push_back(own);
  return handlers;
}

bool Node::stillWaiting() const {
  for (std::size_t port = 0; port < inputs.size(); ++port) {
    if (!inputs[port].closed() && !model().inputs[port].control) return !stateHandlers().empty();
  }
  return false;
}

void Node::onLane(std::function<void()> task) {
  if (lane->isCurrent()) return task();
  lane->mailbox().post(std::move(task));
}

void Node::produceAgain() {
  producing_ = true;
  backpressure.startPolling();
}

}  // namespace weir::detail
