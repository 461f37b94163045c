#include "weir/runtime/operator_base.h"

#include <utility>

#include "runtime/execution.h"
#include "runtime/node.h"
#include "runtime/region/member.h"

namespace weir {

OperatorBase::OperatorBase(OperatorModel model, std::size_t inputTypes, TupleTypes outputTypes)
    : model_(std::move(model)) {
  if ((inputTypes == 0 && !model_.inputs.empty()) ||
      (outputTypes.size() == 0 && !model_.outputs.empty())) {
    throw UsageError("an operator's model describes ports for which the operator lists no type");
  }
  model_.inputs.resize(std::max(model_.inputs.size(), inputTypes));
  model_.outputs.resize(std::max(model_.outputs.size(), outputTypes.size()));
  for (std::size_t port = 0; port < model_.outputs.size(); ++port) {
    const detail::TupleType* type = outputTypes.begin()[std::min(port, outputTypes.size() - 1)];
    ports_.push_back({detail::TupleBuffer(*type)});
    if (model_.outputs[port].time == OutputTime::Assigned) forwardsWatermarks_ = false;
  }
}

OperatorBase::~OperatorBase() = default;

detail::Node& OperatorBase::node() const {
  if (node_ != nullptr) return *node_;
  throw UsageError("an operator's ports are not connected until its job runs: use allPortsReady");
}

void OperatorBase::checkPort(std::size_t port, const detail::TupleType* type) const {
  if (port >= ports_.size()) {
    throw UsageError("there is no output port " + std::to_string(port) + ": the operator has " +
                     std::to_string(ports_.size()));
  }
  if (type != nullptr && type != &ports_[port].buffer.type()) {
    throw UsageError("output port " + std::to_string(port) + " carries another type of tuple");
  }
}

void OperatorBase::submitSlowly(std::size_t port, const void* tuple,
                                std::optional<Timestamp> time) {
  node().submit(port, tuple, time);
}

void OperatorBase::submitBatch(std::size_t port, const detail::RawBatch& batch) {
  node().submit(port, batch);
}

void OperatorBase::submit(Punctuation punctuation, std::size_t port) {
  checkPort(port, nullptr);
  node().submit(port, punctuation);
}

void OperatorBase::forwardWindowPunctuation(Punctuation punctuation) {
  if (punctuation != Punctuation::WindowMarker) return;
  for (std::size_t port = 0; port < ports_.size(); ++port) submit(punctuation, port);
}

void OperatorBase::flush() { node().flush(); }

void OperatorBase::submitWatermark(Timestamp watermark) { node().submitWatermark(watermark); }

void OperatorBase::submitIdle() { node().submitIdle(); }

void OperatorBase::setWait(Wait wait, std::string reason) {
  node().setWait(wait, std::move(reason));
}

bool OperatorBase::sourcesAreQuiet() const { return node().sourcesAreQuiet(); }

std::size_t OperatorBase::createThreads(std::size_t count) {
  if (node_ != nullptr) return node_->createThreads(count);
  return std::exchange(threadsWanted_, threadsWanted_ + count);
}

void OperatorBase::setTimer(Timestamp time) { node().setTimer(time); }

Timestamp OperatorBase::now() const { return node().execution().clock().now(); }

void OperatorBase::requestShutdown() { node().execution().stopAtCut(); }

bool OperatorBase::shutdownRequested() const {
  if (node_ == nullptr) return false;
  // Only a source may give up before the last cut, which vouches for all that the others were sent.
  return node_->execution().stopping() || (node_->isSource() && node_->execution().stopAsked());
}

bool OperatorBase::stopRequested() const {
  return node().execution().stopping() || node().execution().stopAsked();
}

bool OperatorBase::untilCaughtUp() const { return node().execution().untilCaughtUp(); }

void OperatorBase::blockUntilShutdownRequest() const { node().execution().awaitStop(); }

std::size_t OperatorBase::threads() const {
  return node().hasLogic() ? 1 : node().execution().threads();
}

void OperatorBase::parallelFor(std::size_t count, std::size_t tuples,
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

std::size_t OperatorBase::batchSize() const { return node().batchSize(); }

void OperatorBase::produceAgain() { node().produceAgain(); }

void OperatorBase::setRoom(std::size_t port, std::size_t tuples) { node().setRoom(port, tuples); }

std::size_t OperatorBase::room() const { return std::min(node().room(), batchSize()); }

std::size_t OperatorBase::room(std::size_t port) const {
  checkPort(port, nullptr);
  const std::size_t wanted = std::min(node().outputs[port].room(), batchSize());
  return wanted - std::min(wanted, ports_[port].buffer.size);
}

void OperatorBase::holdWatermark(Timestamp limit) {
  watermarkLimit_ = limit;
  forwardWatermark();
}

ConsistentRegionContext* OperatorBase::consistentRegion() const { return node().member; }

Counter& OperatorBase::counter(const std::string& name) {
  return node_ != nullptr ? node_->counter(name) : counters_[name];
}

void OperatorBase::warn(const std::string& message) {
  node().execution().warn(node().name + ": " + message);
}

}  // namespace weir
