#include "weir/compat/context.h"

#include <chrono>

#include "weir/compat/host.h"
#include "weir/spl/detail/functions/surroundings.h"

namespace SPL {

namespace fn = weir::spl::fn;
using weir::compat::Host;

ProcessingElement& ProcessingElement::pe() {
  static ProcessingElement anyone;
  return Host::current() != nullptr ? Host::current()->pe() : anyone;
}

weir::spl::Context& ProcessingElement::context() const {
  return host_ != nullptr ? host_->cx() : weir::compat::context();
}

bool ProcessingElement::getShutdownRequested() const {
  return (host_ != nullptr && host_->stopped()) || fn::isShutdown(context());
}

void ProcessingElement::blockUntilShutdownRequest() const {
  while (blockUntilShutdownRequest(3600.0)) continue;
}

bool ProcessingElement::blockUntilShutdownRequest(double seconds) const {
  // The end of a job that was not stopped shows only in the host.
  constexpr double stepSeconds = 0.25;
  for (double left = seconds; left > 0 && !getShutdownRequested(); left -= stepSeconds)
    fn::block(context(), std::min(left, stepSeconds));
  return !getShutdownRequested();
}

bool ProcessingElement::blockUntilShutdownRequest(const timespec& time) const {
  const auto end = std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return blockUntilShutdownRequest(std::chrono::duration<double>(end - now).count());
}

std::string ProcessingElement::getToolkitDirectory() const {
  return host_ != nullptr ? host_->facts().toolkitFolder : getApplicationDirectory();
}

std::string ProcessingElement::getToolkitDirectory(const std::string& toolkit) const {
  if (host_ != nullptr) {
    for (const auto& [name, folder] : host_->facts().toolkits) {
      if (name == toolkit) return folder;
    }
  }
  THROW(SPLRuntimeInvalidArgument, "no toolkit named \"" << toolkit << "\" is known here");
}

std::string ProcessingElement::getInstanceID() const { return fn::instanceID(); }
std::string ProcessingElement::getDomainID() const { return fn::domainID(); }

Metric& OperatorMetrics::createCustomMetric(const std::string& name, const std::string& description,
                                            Metric::Kind kind) {
  if (hasCustomMetric(name))
    THROW(SPLRuntimeInvalidMetric, "there is already a metric \"" << name << '"');
  fn::addCustomMetric(cx_, name, 0);
  return metrics_.try_emplace(name, name, description, kind, cx_.counter(name)).first->second;
}

Metric& OperatorMetrics::getCustomMetricByName(const std::string& name) {
  if (const auto found = metrics_.find(name); found != metrics_.end()) return found->second;
  if (!hasCustomMetric(name))
    THROW(SPLRuntimeInvalidMetric, "there is no metric \"" << name << '"');
  return metrics_.try_emplace(name, name, "", Metric::Gauge, cx_.counter(name)).first->second;
}

bool OperatorMetrics::hasCustomMetric(const std::string& name) const {
  return fn::hasCustomMetric(cx_, name);
}

std::vector<std::string> OperatorMetrics::getCustomMetricNames() const {
  return fn::getCustomMetricNames(cx_);
}

weir::ConsistentRegionContext& ConsistentRegionContext::region() const {
  if (auto* running = host_.region()) return *running;
  throw weir::UsageError("its consistent region does not exist before allPortsReady");
}

std::vector<OperatorInputPort*> ConsistentRegionContext::getInputPorts() const {
  std::vector<OperatorInputPort*> ports;
  for (OperatorInputPort& port : host_.facts().inputs) {
    if (isConsistentInputPort(port.getIndex())) ports.push_back(&port);
  }
  return ports;
}

double ConsistentRegionContext::getDrainTimeout() const { return fn::getDrainTimeout(host_.cx()); }
double ConsistentRegionContext::getResetTimeout() const { return fn::getResetTimeout(host_.cx()); }

int32_t ConsistentRegionContext::getIndex() const {
  return host_.running() ? static_cast<int32_t>(region().index()) : place_.index;
}

int64_t ConsistentRegionContext::getSequenceId() const {
  return host_.running() ? region().sequenceId() : -1;
}

int32_t ConsistentRegionContext::getResetAttempt() const {
  return host_.running() ? static_cast<int32_t>(region().resetAttempt()) : -1;
}

void ConsistentRegionContext::acquirePermit() {
  if (host_.running()) region().acquirePermit();
}

void ConsistentRegionContext::releasePermit() {
  if (host_.running()) region().releasePermit();
}

ConsistentRegionContext::DrainResult ConsistentRegionContext::makeConsistentNonBlocking() {
  const weir::CutStatus status = region().makeConsistentNonBlocking();
  if (status == weir::CutStatus::Failed) return FAILED;
  return status == weir::CutStatus::Completed ? COMPLETED : CHECKPOINT_PENDING;
}

ConsistentRegionPermit::ConsistentRegionPermit(ConsistentRegionContext* context)
    : permit_(context != nullptr ? context->host_.region() : nullptr) {}

OperatorContext::OperatorContext(Host& host)
    : host_(host),
      cx_(host.cx()),
      metrics_(cx_, host.facts().inputs.size(), host.facts().outputs.size()) {
  const weir::compat::Facts& facts = host.facts();
  if (facts.region) region_.emplace(host, *facts.region);
  if (facts.checkpointPeriod) checkpoints_.emplace(*facts.checkpointPeriod);
  for (const auto& [name, kind] : facts.metrics) metrics_.createCustomMetric(name, "", kind);
}

const std::string& OperatorContext::getClassName() const { return host_.facts().kind; }
uint32_t OperatorContext::getIndex() const { return host_.facts().index; }
ProcessingElement& OperatorContext::getPE() { return host_.pe(); }

int32_t OperatorContext::getChannel() const { return fn::getChannel(cx_); }
int32_t OperatorContext::getMaxChannels() const { return fn::getMaxChannels(cx_); }
int32_t OperatorContext::getLocalChannel() const { return fn::getLocalChannel(cx_); }
int32_t OperatorContext::getLocalMaxChannels() const { return fn::getLocalMaxChannels(cx_); }
std::vector<int32_t> OperatorContext::getAllChannels() const { return fn::getAllChannels(cx_); }
std::vector<int32_t> OperatorContext::getAllMaxChannels() const {
  return fn::getAllMaxChannels(cx_);
}

double OperatorContext::getCheckpointingInterval() const {
  return checkpoints_ ? checkpoints_->getCheckpointingInterval() : 0;
}

OptionalContext* OperatorContext::getOptionalContext(const std::string& name) const {
  if (name == CONSISTENT_REGION && region_) return &*region_;
  return name == CHECKPOINT && checkpoints_ ? &*checkpoints_ : nullptr;
}

void OperatorContext::registerStateHandler(StateHandler& handler) {
  if (host_.running() && handler_ == nullptr && (region_ || checkpoints_))
    throw weir::UsageError("its state would be lost: call registerStateHandler in the constructor");
  handler_ = &handler;
}

}  // namespace SPL
