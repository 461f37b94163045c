#include "runtime/node/threads.h"

#include <utility>

#include "runtime/execution.h"
#include "runtime/node.h"
#include "runtime/region/region.h"

namespace weir::detail {

std::size_t NodeThreads::create(std::size_t count) {
  if (!node_.submitsFromThreads_) {
    if (!node_.isSource() && !node_.outputs.empty()) {
      throw UsageError(
          "an operator with inputs calls createThreads in its constructor, or declares "
          "Submitters::OwnThreads in its model");
    }
    for (std::size_t port = 0; port < node_.outputs.size(); ++port) node_.flush(port);
    node_.submitsFromThreads_ = true;
  }
  const std::lock_guard lock(mutex_);
  const std::size_t first =
      std::exchange(node_.op_->threadsWanted_, node_.op_->threadsWanted_ + count);
  running_ += count;
  for (std::size_t thread = first; started_ && thread < first + count; ++thread) spawn(thread);
  return first;
}

void NodeThreads::start() {
  // A file or pipe is read to its end. Another source says by now if it has anything to catch up
  // on.
  const bool isFinite =
      node_.model().inputKind == InputKind::Stored ||
      (node_.model().inputKind == InputKind::Paced && !node_.model().files.empty());
  if (node_.isSource() && !isFinite && node_.status.isQuiet()) node_.sendCaughtUp();
  const std::lock_guard lock(mutex_);
  started_ = true;
  for (std::size_t thread = 0; thread < node_.op_->threadsWanted_; ++thread) {
    if (node_.member != nullptr && node_.finished()) {
      --running_;
      ended_.push_back(thread);
    } else {
      spawn(thread);
    }
  }
}

void NodeThreads::restart(std::int64_t reset) {
  const std::lock_guard lock(mutex_);
  restartedBy_ = node_.finished() ? 0 : reset;
  if (restartedBy_ == 0) return;
  running_ += ended_.size();
  for (const std::size_t thread : std::exchange(ended_, {})) spawn(thread);
}

void NodeThreads::spawn(std::size_t thread) {
  node_.execution_->spawn(
      [this, thread] { node_.member != nullptr ? runInRegion(thread) : run(thread); });
}

void NodeThreads::run(std::size_t thread) {
  if (!node_.isSource()) {
    node_.execution_->attempt(node_.name, [&] { node_.op_->process(thread); });
    return;
  }
  // A source's end, or its failure, queues behind its tuples, so none of them is lost.
  try {
    node_.op_->process(thread);
    if (--running_ == 0) node_.lane->mailbox().post([this] { node_.endSourceIfSpent(); });
  } catch (...) {
    node_.lane->mailbox().post([this, error = std::current_exception()] {
      node_.call([&] { std::rethrow_exception(error); });
    });
  }
}

/// A hook may be waiting for this thread, so nothing here waits for the lane.
void NodeThreads::runInRegion(std::size_t thread) {
  PermitGate& gate = node_.member->gate();
  for (;;) {
    gate.enlist();
    const bool succeeded =
        node_.attempt([&] { node_.op_->process(thread); }, [&] { return gate.resetKnown(); });
    const std::int64_t resetKnown = gate.retire();
    if (!end(thread, resetKnown)) continue;
    if (!succeeded) watchReset(resetKnown);
    return;
  }
}

/// False if it ended for reasons that a reset has since undone.
bool NodeThreads::end(std::size_t thread, std::int64_t resetKnown) {
  const std::lock_guard lock(mutex_);
  if (resetKnown < restartedBy_ && !node_.execution_->stopping()) return false;
  --running_;
  ended_.push_back(thread);
  node_.lane->mailbox().post([this] { node_.endSourceIfSpent(); });
  return true;
}

/// No reset gets past a hook that waits for the thread that failed, and the lane that would notice
/// may be that hook's. Only `prepareToShutdown` can wake it.
void NodeThreads::watchReset(std::int64_t resetKnown) {
  Region& region = node_.member->region();
  const Duration limit = region.options().resetTimeout;
  while (!node_.member->gate().awaitReset(resetKnown, limit)) {
    if (!node_.inHook_.load(std::memory_order_relaxed)) continue;
    return region.giveUp("a hook of \"" + node_.name +
                         "\" has not returned within the resetTimeout of " + toString(limit) +
                         ", and may be waiting for its thread");
  }
}

}  // namespace weir::detail
