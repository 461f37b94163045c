// Pushing back. No lane waits for room and no stream is blocked, so cuts and timers go on: an input
// with no room only keeps the sources upstream from making more.

#include <algorithm>

#include "runtime/execution.h"
#include "runtime/node.h"
#include "runtime/region/member.h"

namespace weir::detail {

/// An operator whose outputs have queues chooses among them, and any other needs all.
std::size_t Node::room() const {
  if (paused_.load(std::memory_order_relaxed)) return 0;
  std::size_t least = SIZE_MAX;
  std::optional<std::size_t> most;
  for (std::size_t port = 0; port < outputs.size(); ++port) {
    if (model().outputs[port].queueSize > 0) {
      most = std::max(most.value_or(0), outputs[port].room());
    } else if (!outputs[port].rooms.empty()) {
      least = std::min(least, outputs[port].room());
    }
  }
  return std::max<std::size_t>(std::min(least, most.value_or(SIZE_MAX)), owedTurn_);
}

void Node::noteRoom() {
  if (!polled_) return;
  if (submitsFromThreads_) return execution_->noteRoom();
  if (isSource() && room() > 0) owedTurn_ = true;
  // Unlike a bare wake, mail makes the lane count as active before this one rests.
  if (!lane->isCurrent()) lane->mailbox().post([] {});
}

void Node::awaitRoom() const {
  if (!isSource() || room() > 0 || execution_->isLane()) return;
  if (member == nullptr || !member->gate().holdsPermit()) execution_->awaitRoom(*this);
}

void Node::setPaused(bool isPaused) {
  if (paused_.exchange(isPaused) && !isPaused) noteRoom();
}

bool Node::full() const {
  return std::any_of(inputs.begin(), inputs.end(),
                     [](const Input& input) { return input.room && input.room->tuples == 0; });
}

void Node::setRoom(std::size_t port, std::size_t tuples) {
  if (port >= inputs.size() || !inputs[port].room) {
    throw UsageError("setRoom needs pushesBack in the model of input " + std::to_string(port));
  }
  Room& own = *inputs[port].room;
  if (own.tuples == tuples || own.tuples.exchange(tuples) > 0) return;
  for (Node* feeder : own.feeders) feeder->noteRoom();
}

void Node::produceAgain() {
  producing_ = true;
  if (!polled_.exchange(true)) lane->addSource(*this);
}

}  // namespace weir::detail
