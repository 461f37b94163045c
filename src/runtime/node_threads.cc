// The threads that an operator has asked for.

#include <utility>

#include "runtime/execution.h"
#include "runtime/node.h"
#include "runtime/region/region.h"

namespace weir::detail {

std::size_t Node::createThreads(std::size_t count) {
  if (!submitsFromThreads_) {
    if (!isSource() && !outputs.empty()) {
      throw UsageError(
          "an operator with inputs calls createThreads in its constructor, or declares "
          "Submitters::OwnThreads in its model");
    }
    for (std::size_t port = 0; port < outputs.size(); ++port) flush(port);
    submitsFromThreads_ = true;
  }
  const std::lock_guard lock(mutex_);
  const std::size_t first = std::exchange(op_->threadsWanted_, op_->threadsWanted_ + count);
  threadsRunning_ += count;
  for (std::size_t thread = first; threadsStarted_ && thread < first + count; ++thread)
    spawn(thread);
  return first;
}

void Node::startThreads() {
  // A file or pipe is read to its end. Another source says by now if it has anything to catch up
  // on.
  const bool isFinite = model().inputKind == InputKind::Stored ||
                        (model().inputKind == InputKind::Paced && !model().files.empty());
  if (isSource() && !isFinite && wait_ == Wait::Quiet) sendCaughtUp();
  const std::lock_guard lock(mutex_);
  threadsStarted_ = true;
  for (std::size_t thread = 0; thread < op_->threadsWanted_; ++thread) {
    if (member != nullptr && finished()) {
      --threadsRunning_;
      endedThreads_.push_back(thread);
    } else {
      spawn(thread);
    }
  }
}

void Node::restartThreads(std::int64_t reset) {
  const std::lock_guard lock(mutex_);
  restartedBy_ = finished() ? 0 : reset;
  if (restartedBy_ == 0) return;
  threadsRunning_ += endedThreads_.size();
  for (const std::size_t thread : std::exchange(endedThreads_, {})) spawn(thread);
}

void Node::spawn(std::size_t thread) {
  execution_->spawn(
      [this, thread] { member != nullptr ? runInRegion(thread) : runThread(thread); });
}

void Node::runThread(std::size_t thread) {
  if (!isSource()) {
    execution_->attempt(name, [&] { op_->process(thread); });
    return;
  }
  // A source's end, or its failure, queues behind its tuples, so none of them is lost.
  try {
    op_->process(thread);
    if (--threadsRunning_ == 0) lane->mailbox().post([this] { endSourceIfSpent(); });
  } catch (...) {
    lane->mailbox().post(
        [this, error = std::current_exception()] { call([&] { std::rethrow_exception(error); }); });
  }
}

/// A hook may be waiting for this thread, so nothing here waits for the lane.
void Node::runInRegion(std::size_t thread) {
  PermitGate& gate = member->gate();
  for (;;) {
    gate.enlist();
    const bool succeeded =
        attempt([&] { op_->process(thread); }, [&] { return gate.resetKnown(); });
    const std::int64_t resetKnown = gate.retire();
    if (!endThread(thread, resetKnown)) continue;
    if (!succeeded) watchReset(resetKnown);
    return;
  }
}

/// False if it ended for reasons that a reset has since undone.
bool Node::endThread(std::size_t thread, std::int64_t resetKnown) {
  const std::lock_guard lock(mutex_);
  if (resetKnown < restartedBy_ && !execution_->stopping()) return false;
  --threadsRunning_;
  endedThreads_.push_back(thread);
  lane->mailbox().post([this] { endSourceIfSpent(); });
  return true;
}

/// No reset gets past a hook that waits for the thread that failed, and the lane that would notice
/// may be that hook's. Only `prepareToShutdown` can wake it.
void Node::watchReset(std::int64_t resetKnown) {
  Region& region = member->region();
  const Duration limit = region.options().resetTimeout;
  while (!member->gate().awaitReset(resetKnown, limit)) {
    if (!inHook_.load(std::memory_order_relaxed)) continue;
    return region.giveUp("a hook of \"" + name + "\" has not returned within the resetTimeout of " +
                         toString(limit) + ", and may be waiting for its thread");
  }
}

}  // namespace weir::detail
