#include "runtime/node/backpressure.h"

#include <algorithm>

#include "runtime/execution.h"
#include "runtime/node.h"
#include "runtime/region/member.h"

namespace weir::detail {

/// An operator whose outputs have queues chooses among them, and any other needs all.
std::size_t Backpressure::room() const {
  if (paused_.load(std::memory_order_relaxed)) return 0;
  std::size_t least = SIZE_MAX;
  std::optional<std::size_t> most;
  for (std::size_t port = 0; port < node_.outputs.size(); ++port) {
    if (node_.model().outputs[port].queueSize > 0) {
      most = std::max(most.value_or(0), node_.outputs[port].room());
    } else if (!node_.outputs[port].rooms.empty()) {
      least = std::min(least, node_.outputs[port].room());
    }
  }
  return std::max<std::size_t>(std::min(least, most.value_or(SIZE_MAX)), owedTurn_);
}

void Backpressure::noteRoom() {
  if (!polled_) return;
  if (node_.submitsFromThreads_) return node_.execution_->noteRoom();
  if (node_.isSource() && room() > 0) owedTurn_ = true;
  // Unlike a bare wake, mail makes the lane count as active before this one rests.
  if (!node_.lane->isCurrent()) node_.lane->mailbox().post([] {});
}

void Backpressure::awaitRoom() const {
  if (!node_.isSource() || room() > 0 || node_.execution_->isLane()) return;
  if (node_.member == nullptr || !node_.member->gate().holdsPermit())
    node_.execution_->awaitRoom(node_);
}

void Backpressure::setPaused(bool isPaused) {
  if (paused_.exchange(isPaused) && !isPaused) noteRoom();
}

bool Backpressure::full() const {
  return std::any_of(node_.inputs.begin(), node_.inputs.end(),
                     [](const Input& input) { return input.room && input.room->tuples == 0; });
}

void Backpressure::setRoom(std::size_t port, std::size_t tuples) {
  if (port >= node_.inputs.size() || !node_.inputs[port].room) {
    throw UsageError("setRoom needs pushesBack in the model of input " + std::to_string(port));
  }
  Room& own = *node_.inputs[port].room;
  if (own.tuples == tuples || own.tuples.exchange(tuples) > 0) return;
  for (Node* feeder : own.feeders) feeder->backpressure.noteRoom();
}

void Backpressure::startPolling() {
  if (!polled_.exchange(true)) node_.lane->addSource(node_);
}

}  // namespace weir::detail
