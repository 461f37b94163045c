// What a node shows of itself, and whether its streams are idle.

#include <algorithm>

#include "runtime/execution.h"
#include "runtime/node.h"
#include "runtime/region/member.h"
#include "runtime/topology.h"

namespace weir::detail {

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
  if (all && any) sendCaughtUp();
}

/// From any thread. The mark follows all that has been submitted.
void Node::sendCaughtUp() {
  // A source for which a host reads is not attached.
  if (execution_ == nullptr || !execution_->ordersInputs() || sentCaughtUp_.exchange(true)) return;
  outputLane->mailbox().post([this] {
    for (Output& output : outputs) output.receive(caughtUpMark);
  });
}

void Node::submitIdle() {
  for (std::size_t port = 0; port < outputs.size(); ++port) {
    if (outputs[port].timed) submit(port, idleMark);
  }
}

void Node::setWait(Wait wait, std::string reason) {
  if (isSource() && wait == Wait::Quiet && model().inputKind != InputKind::Stored) sendCaughtUp();
  const std::lock_guard lock(mutex_);
  wait_ = wait;
  waitReason_ = std::move(reason);
}

bool Node::sourcesAreQuiet() {
  return std::ranges::all_of(upstreamOf(*this), [](const Node* node) {
    return node->wait_ == Wait::Quiet && !node->full() && node->room() > 0;
  });
}

void Node::inspect() {
  std::optional<OpenWindows> windows;
  execution_->attempt(name, [&] { windows = op_->openWindows(); });
  const std::lock_guard lock(mutex_);
  inspected_ = {op_->inputWatermark_, windows, order_ ? order_->size() : 0,
                order_ ? order_->awaited() : nullptr};
}

const Edge* Node::slowestInput() const {
  const Edge* slowest = nullptr;
  forEachInputEdge([&](const Edge& edge) {
    const Output& output = edge.source();
    if (!edge.valveInput || output.idle || output.finalSubmitted) return;
    if (slowest == nullptr || output.watermark.load() < slowest->source().watermark.load())
      slowest = &edge;
  });
  return slowest;
}

OperatorStatus Node::status() const {
  OperatorStatus status{.name = name, .counters = report().counters};
  for (const Input& input : inputs)
    status.inputs.push_back({input.tuples->value(), input.markers->value()});
  for (const Output& output : outputs) {
    status.outputs.push_back({output.tuples.value(), output.markers.value()});
    status.idle |= output.idle;
  }
  if (execution_ == nullptr) return status;

  bool queued = false;
  forEachInputEdge(
      [&](const Edge& edge) { queued |= edge.queued || edge.from->submitsFromThreads(); });
  if (queued) status.queueFill = lane->mailbox().fill();
  status.pushesBack = full();
  status.busy = inHook_.load(std::memory_order_relaxed);
  forEachOutputEdge([&](const Edge& edge) {
    status.busy &= edge.queued || !edge.to->inHook_.load(std::memory_order_relaxed);
  });
  if (member != nullptr) status.region = member->index();
  status.stateBytes = stateBytes_;

  const std::lock_guard lock(mutex_);
  status.wait = wait_;
  status.waitReason = waitReason_;
  status.windows = inspected_.windows;
  status.waiting = inspected_.waiting;
  if (inspected_.awaited != nullptr) status.waitsFor = inspected_.awaited->from->index;
  const Edge* slowest = slowestInput();
  if (slowest != nullptr) status.heldBy = slowest->from->index;
  if (valveInputs_ > 0) {
    // Tuples bypass a stage that runs with its source, and so do their watermarks.
    const bool direct = valveInputs_ == 1 && !queued && slowest != nullptr;
    status.watermark = direct ? slowest->source().watermark.load() : inspected_.watermark;
  } else if (!outputs.empty() && outputs.front().timed) {
    status.watermark = outputs.front().watermark;
  }
  return status;
}

}  // namespace weir::detail
