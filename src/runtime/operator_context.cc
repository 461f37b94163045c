#include "weir/runtime/operator_context.h"

#include <algorithm>
#include <utility>

#include "runtime/change_demand.h"
#include "runtime/change_origins.h"
#include "runtime/execution.h"
#include "runtime/node.h"
#include "runtime/region/member.h"
#include "runtime/topology.h"

namespace weir {

detail::Node& OperatorContext::node() const {
  if (node_ != nullptr) return *node_;
  throw UsageError("an operator's ports are not connected until its job runs: use allPortsReady");
}

const std::string& OperatorContext::operatorName() const { return node().name; }

JobContext& OperatorContext::jobContext() const { return node().execution(); }

const detail::SourcePlan& OperatorContext::sourcePlan() const { return node().sourcePlan(); }

void OperatorContext::checkPort(std::size_t port) const {
  if (port < model_.outputs.size()) return;
  throw UsageError("there is no output port " + std::to_string(port) + ": the operator has " +
                   std::to_string(model_.outputs.size()));
}

void OperatorContext::submitBatch(std::size_t port, const detail::RawBatch& batch) {
  node().submit(port, batch);
}

bool OperatorContext::hasEventTime() const {
  return std::ranges::any_of(node().inputs, &detail::Input::timed);
}

bool OperatorContext::inputsHaveEnded() const {
  return std::ranges::all_of(node().inputs, &detail::Input::closed);
}

ChangeDemand OperatorContext::demandFor(std::size_t port) const {
  checkPort(port);
  return detail::demandOf(node().outputs[port]);
}

std::optional<Duration> OperatorContext::expiryBefore(std::size_t port) const {
  return detail::expiryBefore(node().inputs.at(port));
}

void OperatorContext::closeOutputs() {
  for (std::size_t port = 0; port < model_.outputs.size(); ++port)
    submit(Punctuation::FinalMarker, port);
}

void OperatorContext::afterDelivery(std::function<void()> task) {
  node().outputLane->mailbox().post([this, task = std::move(task)] {
    if (!node().execution().stopping()) task();
  });
}

bool OperatorContext::inputContinues() const {
  return jobContext().resumed() && std::ranges::any_of(upstreamOf(node()), [](const auto* each) {
           return each->member != nullptr ||
                  (each->isSource() &&
                   (each->placement.checkpointPeriod || !each->op().caveat().empty() ||
                    each->model().inputKind == InputKind::Live));
         });
}

void OperatorContext::submit(Punctuation punctuation, std::size_t port) {
  checkPort(port);
  node().submit(port, punctuation);
}

void OperatorContext::forwardWindowPunctuation(Punctuation punctuation) {
  if (punctuation != Punctuation::WindowMarker) return;
  for (std::size_t port = 0; port < model_.outputs.size(); ++port) submit(punctuation, port);
}

void OperatorContext::flush() { node().flush(); }

void OperatorContext::submitWatermark(Timestamp watermark) { node().submitWatermark(watermark); }

void OperatorContext::submitIdle() { node().submitIdle(); }

void OperatorContext::setWait(Wait wait, std::string reason) {
  node().status.setWait(wait, std::move(reason));
}

bool OperatorContext::sourcesAreQuiet() const { return node().status.sourcesAreQuiet(); }

std::size_t OperatorContext::createThreads(std::size_t count) {
  if (node_ != nullptr) return node_->threads.create(count);
  return std::exchange(threadsWanted_, threadsWanted_ + count);
}

void OperatorContext::setTimer(Timestamp time) { node().setTimer(time); }

Timestamp OperatorContext::now() const { return node().execution().clock().now(); }

void OperatorContext::requestShutdown() { node().execution().stopAtCut(); }

bool OperatorContext::shutdownRequested() const {
  if (node_ == nullptr) return false;
  // Only a source may give up before the last cut, which vouches for all that the others were sent.
  return node_->execution().stopping() || (node_->isSource() && node_->execution().stopAsked());
}

bool OperatorContext::stopRequested() const {
  return node().execution().stopping() || node().execution().stopAsked();
}

bool OperatorContext::untilCaughtUp() const { return node().execution().untilCaughtUp(); }

void OperatorContext::blockUntilShutdownRequest() const { node().execution().awaitStop(); }

std::size_t OperatorContext::threads() const {
  return node().hasLogic() ? 1 : node().execution().threads();
}

void OperatorContext::parallelFor(std::size_t count, std::size_t tuples,
                                  const std::function<void(std::size_t)>& task) const {
  // Below this, handing work to another core costs more than doing it.
  constexpr std::size_t worthSharing = 1024;
  detail::Execution& execution = node().execution();
  if (tuples >= std::min(worthSharing, execution.batchSizeMax())) {
    execution.workers().forEach(count, task);
  } else {
    for (std::size_t index = 0; index < count; ++index) task(index);
  }
}

std::size_t OperatorContext::batchSize() const { return node().batchSize(); }

void OperatorContext::produceAgain() { node().produceAgain(); }

void OperatorContext::setRoom(std::size_t port, std::size_t tuples) {
  node().backpressure.setRoom(port, tuples);
}

std::size_t OperatorContext::room() const {
  return std::min(node().backpressure.room(), batchSize());
}

std::size_t OperatorContext::room(std::size_t port) const {
  checkPort(port);
  const std::size_t wanted = std::min(node().outputs[port].room(), batchSize());
  return wanted - std::min(wanted, node().unsent(port));
}

ConsistentRegionContext* OperatorContext::consistentRegion() const { return node().member; }

Counter& OperatorContext::counter(const std::string& name) {
  return node_ != nullptr ? node_->counter(name) : counters_[name];
}

void OperatorContext::warn(const std::string& message) {
  if (!message.empty()) node().execution().warn(node().name + ": " + message);
}

}  // namespace weir
