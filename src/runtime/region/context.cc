// A member as its operator sees it: the `ConsistentRegionContext`.

#include "runtime/execution.h"
#include "runtime/region/member.h"
#include "runtime/region/region.h"

namespace weir::detail {

std::size_t Member::index() const { return region_.index(); }

const RegionOptions& Member::options() const { return region_.options(); }

bool Member::isEndOfRegion() const {
  bool isEnd = true;
  node_.forEachOutputEdge([&](const Edge& edge) { isEnd &= !edge.consistent; });
  return isEnd;
}

bool Member::isTriggerOperator() const {
  return isStart_ && options().trigger == RegionTrigger::OperatorDriven;
}

bool Member::isConsistentInputPort(std::size_t port) const {
  if (port < node_.inputs.size()) return node_.inputs[port].edges.front()->consistent;
  throw UsageError("there is no input port " + std::to_string(port));
}

std::int64_t Member::sequenceId() const { return region_.sequenceId(); }

FileSystem& Member::fileSystem() const { return region_.fileSystem(); }

/// No lane may wait at a gate, and a callback on any of them may push into an inlet.
bool Member::inHook() const { return node_.execution().isLane(); }

void Member::acquirePermit() {
  if (inHook()) return;
  node_.backpressure.awaitRoom();
  gate_.acquire();
  noteChanged();
}

void Member::releasePermit() {
  if (!inHook()) gate_.release();
}

void Member::resetRegion() {
  if (region_.started()) return region_.fail(node_.name, nullptr, lastReset_);
  // An exception that is passing through a permit will stop the job, and says more.
  if (std::uncaught_exceptions() > 0) return;
  throw UsageError("it asked for a reset before its region had started");
}

void Member::cutSoon() {
  if (options().trigger == RegionTrigger::Periodic) region_.requestCut(lastReset_);
}

CutStatus Member::awaitCut(bool untilDurable) {
  if (!isStart_) throw UsageError("only the start of a region can make it consistent");
  if (node_.lane->isCurrent() && !untilDurable) {
    if (doomed()) return CutStatus::Failed;
    // The cut that it is draining for, or taking, is the one that it wants.
    if (step_ != Step::Done || frozen_) return CutStatus::Pending;
    awaitsCut_ = true;
    if (isTriggerOperator()) region_.requestCut(lastReset_);
    return CutStatus::Pending;
  }
  if (inHook()) throw UsageError("a hook cannot wait for a cut: call makeConsistentNonBlocking");
  if (!gate_.holdsPermit()) throw UsageError("a thread needs a permit to call makeConsistent");
  const CutStatus status = gate_.awaitCut(untilDurable, [this] {
    if (isTriggerOperator()) region_.requestCut(lastReset_);
  });
  noteChanged();
  return status;
}

bool Member::makeConsistent() { return awaitCut(true) == CutStatus::Completed; }

CutStatus Member::makeConsistentNonBlocking() { return awaitCut(false); }

}  // namespace weir::detail
