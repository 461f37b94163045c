#include "weir/compat/host.h"

#include <algorithm>

namespace weir::compat {
namespace {

using Metrics = SPL::OperatorMetrics;

thread_local Host* hostOnThisThread = nullptr;

}  // namespace

/// Around each call into the operator.
class Host::Call {
 public:
  explicit Call(Host& host) : context_(host.cx_), outer_(std::exchange(hostOnThisThread, &host)) {}
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call() { hostOnThisThread = outer_; }

 private:
  InContext context_;
  Host* outer_;
};

Host::Host(spl::Context& cx, Facts facts)
    : cx_(cx), facts_(std::move(facts)), context_(*this), closed_(facts_.inputs.size()) {
  pe_.host_ = this;
}

Host::~Host() = default;

Host* Host::current() { return hostOnThisThread; }

OperatorModel Host::modelOf(const Facts& facts) {
  OperatorModel model = facts.model;
  // It may block one port until another has had a tuple.
  model.inputOrder = InputOrder::Never;
  if (facts.inputs.empty()) {
    // The engine does not know when a thread that it has not started ends.
    if (facts.threads == Threads::Other) model.submitters = Submitters::AnyThread;
  } else if (!facts.outputs.empty() && (facts.threads == Threads::Created || facts.mayUseThreads)) {
    model.submitters = Submitters::OwnThreads;
  }
  return model;
}

bool Host::construct() {
  const Call call(*this);
  op_.reset(facts_.create());
  if (facts_.checkpointPeriod) return true;
  return facts_.region && context_.handler_ != nullptr;
}

void Host::destruct() {
  const Call call(*this);
  op_.reset();
}

void Host::ready() {
  const Call call(*this);
  advanceClocks();
  op_->allPortsReady();
  armTimer();
}

void Host::receive(SPL::Tuple& tuple, std::size_t port) {
  const Call call(*this);
  advanceClocks();
  const auto index = static_cast<std::uint32_t>(port);
  context_.metrics_.getInputPortMetric(index, Metrics::nTuplesProcessed).incrementValue();
  if (facts_.mutatingInputs[port]) {
    op_->process(tuple, index);
  } else {
    op_->process(std::as_const(tuple), index);
  }
  armTimer();
}

void Host::receive(Punctuation marker, std::size_t port) {
  const Call call(*this);
  advanceClocks();
  const auto index = static_cast<std::uint32_t>(port);
  const bool isFinal = closed_[port] = marker == Punctuation::FinalMarker;
  const auto count = isFinal ? Metrics::nFinalPunctsProcessed : Metrics::nWindowPunctsProcessed;
  context_.metrics_.getInputPortMetric(index, count).incrementValue();
  op_->process(
      SPL::Punctuation(isFinal ? SPL::Punctuation::FinalMarker : SPL::Punctuation::WindowMarker),
      index);
  armTimer();
}

void Host::runThread(std::size_t index) {
  const Call call(*this);
  op_->process(static_cast<std::uint32_t>(index));
}

void Host::runTimers() {
  const Call call(*this);
  advanceClocks();
  armTimer();
}

void Host::stop() {
  const Call call(*this);
  stopped_ = true;
  if (op_) op_->prepareToShutdown();
}

std::string Host::lostState() const {
  if (facts_.region || facts_.checkpointPeriod) return {};
  return "its templates were not told to save its state: put @consistent on the job's sources";
}

void Host::submitTuple(const SPL::Tuple& tuple, std::uint32_t port) {
  if (send(tuple, port))
    return context_.metrics_.getOutputPortMetric(port, Metrics::nTuplesSubmitted).incrementValue();
  THROW(SPL::SPLRuntimeTypeMismatch, "output port " << port << " carries tuples such as "
                                                    << *facts_.outputs[port].createTuple()
                                                    << ", and not " << tuple);
}

void Host::submitMarker(const SPL::Punctuation& marker, std::uint32_t port) {
  const bool isFinal = marker == SPL::Punctuation::FinalMarker;
  if (!isFinal && marker != SPL::Punctuation::WindowMarker) return;
  send(isFinal ? Punctuation::FinalMarker : Punctuation::WindowMarker, port);
  const auto count = isFinal ? Metrics::nFinalPunctsSubmitted : Metrics::nWindowPunctsSubmitted;
  context_.metrics_.getOutputPortMetric(port, count).incrementValue();
}

std::uint32_t Host::startThreads(std::uint32_t count) {
  startedThreads_ = true;
  return static_cast<std::uint32_t>(spawn(count));
}

void Host::addWindow(Clocked& window, std::uint32_t port) {
  windows_.emplace_back(&window, port);
  if (running()) window.advanceClock(clockTime());
}

void Host::removeWindow(Clocked& window) {
  std::erase_if(windows_, [&](const auto& each) { return each.first == &window; });
}

/// Here and not in `insert`, where the operator may hold a lock that its listeners take.
void Host::advanceClocks() {
  for (const auto& [window, port] : windows_) {
    if (port >= closed_.size() || !closed_[port]) window->advanceClock(clockTime());
  }
}

void Host::armTimer() {
  if (windows_.empty()) return;
  Timestamp next = maxTime;
  for (const auto& [window, port] : windows_) {
    if (port >= closed_.size() || !closed_[port]) next = std::min(next, window->nextTimer());
  }
  wakeAt(next);
}

std::string Host::describeState() const { return "the state of a " + facts_.kind; }

void Host::drain() {
  const Call call(*this);
  if (context_.handler_ != nullptr) context_.handler_->drain();
}

bool Host::prepareForNonBlockingCheckpoint(std::int64_t cut) {
  const Call call(*this);
  cut_ = cut;
  if (!context_.region_ || !context_.region_->nonBlocking_) return false;
  context_.handler_->prepareForNonBlockingCheckpoint(cut);
  return true;
}

void Host::checkpoint(Checkpoint& checkpoint) {
  const Call call(*this);
  if (context_.handler_ != nullptr) {
    SPL::Checkpoint own(cut_);
    context_.handler_->checkpoint(own);
    checkpoint << cut_ << own.bytes();
  } else {
    SPL::NetworkByteBuffer own;
    op_->getCheckpoint(own);
    checkpoint << cut_ << own.bytes();
  }
}

void Host::reset(Checkpoint& checkpoint) {
  const Call call(*this);
  const auto cut = checkpoint.take<std::int64_t>();
  auto bytes = checkpoint.take<std::string>();
  if (context_.handler_ != nullptr) {
    SPL::Checkpoint own(cut, bytes);
    context_.handler_->reset(own);
  } else {
    SPL::NetworkByteBuffer own(reinterpret_cast<unsigned char*>(bytes.data()), bytes.size());
    op_->restoreCheckpoint(own);
  }
  reopen();
}

void Host::resetToInitialState() {
  const Call call(*this);
  if (context_.handler_ != nullptr) context_.handler_->resetToInitialState();
  reopen();
}

void Host::reopen() {
  closed_.assign(closed_.size(), false);
  armTimer();
}

void Host::regionCheckpointed(std::int64_t cut) {
  const Call call(*this);
  if (facts_.region && facts_.region->isStart) context_.handler_->regionCheckpointed(cut);
}

void Host::retireCheckpoint(std::int64_t cut) {
  const Call call(*this);
  if (context_.handler_ != nullptr) context_.handler_->retireCheckpoint(cut);
}

}  // namespace weir::compat
