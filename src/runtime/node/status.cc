#include "runtime/node/status.h"

#include <algorithm>

#include "runtime/execution.h"
#include "runtime/node.h"
#include "runtime/region/member.h"
#include "runtime/topology.h"

namespace weir::detail {

void NodeStatus::setWait(Wait wait, std::string reason) {
  if (node_.isSource() && wait == Wait::Quiet && node_.model().inputKind != InputKind::Stored)
    node_.sendCaughtUp();
  const std::lock_guard lock(mutex_);
  wait_ = wait;
  waitReason_ = std::move(reason);
}

bool NodeStatus::sourcesAreQuiet() const {
  return std::ranges::all_of(upstreamOf(node_), [](const Node* node) {
    return node->status.isQuiet() && !node->backpressure.full() && node->backpressure.room() > 0;
  });
}

void NodeStatus::inspect() {
  std::optional<OpenWindows> windows;
  node_.execution_->attempt(node_.name, [&] { windows = node_.op_->openWindows(); });
  const std::lock_guard lock(mutex_);
  inspected_ = {node_.op_->inputWatermark_, windows, node_.order_ ? node_.order_->size() : 0,
                node_.order_ ? node_.order_->awaited() : nullptr};
}

const Edge* NodeStatus::slowestInput() const {
  const Edge* slowest = nullptr;
  node_.forEachInputEdge([&](const Edge& edge) {
    const Output& output = edge.source();
    if (!edge.valveInput || output.idle || output.finalSubmitted) return;
    if (slowest == nullptr || output.watermark.load() < slowest->source().watermark.load())
      slowest = &edge;
  });
  return slowest;
}

OperatorStatus NodeStatus::read() const {
  OperatorStatus status{.name = node_.name, .counters = node_.report().counters};
  for (const Input& input : node_.inputs)
    status.inputs.push_back({input.tuples->value(), input.markers->value()});
  for (const Output& output : node_.outputs) {
    status.outputs.push_back({output.tuples.value(), output.markers.value()});
    status.idle |= output.idle;
  }
  if (node_.execution_ == nullptr) return status;

  bool queued = false;
  node_.forEachInputEdge(
      [&](const Edge& edge) { queued |= edge.queued || edge.from->submitsFromThreads(); });
  if (queued) status.queueFill = node_.lane->mailbox().fill();
  status.pushesBack = node_.backpressure.full();
  status.busy = node_.inHook_.load(std::memory_order_relaxed);
  node_.forEachOutputEdge([&](const Edge& edge) {
    status.busy &= edge.queued || !edge.to->inHook_.load(std::memory_order_relaxed);
  });
  if (node_.member != nullptr) status.region = node_.member->index();
  status.stateBytes = node_.state.bytes();

  const std::lock_guard lock(mutex_);
  status.wait = wait_;
  status.waitReason = waitReason_;
  status.windows = inspected_.windows;
  status.waiting = inspected_.waiting;
  if (inspected_.awaited != nullptr) status.waitsFor = inspected_.awaited->from->index;
  const Edge* slowest = slowestInput();
  if (slowest != nullptr) status.heldBy = slowest->from->index;
  if (node_.valveInputs_ > 0) {
    // Tuples bypass a stage that runs with its source, and so do their watermarks.
    const bool direct = node_.valveInputs_ == 1 && !queued && slowest != nullptr;
    status.watermark = direct ? slowest->source().watermark.load() : inspected_.watermark;
  } else if (!node_.outputs.empty() && node_.outputs.front().timed) {
    status.watermark = node_.outputs.front().watermark;
  }
  return status;
}

}  // namespace weir::detail
