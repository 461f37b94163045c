#include "runtime/node.h"

#include <algorithm>
#include <utility>

#include "runtime/execution.h"
#include "runtime/lane.h"

namespace weir::detail {

Node::Node(std::string nodeName, std::unique_ptr<OperatorBase> op,
           const std::vector<const TupleType*>& types,
           const std::vector<Dispatch::Deliver>& handlers)
    : name(std::move(nodeName)),
      op_(std::move(op)),
      submitsFromThreads_(model().submitters != Submitters::None || op_->threadsWanted_ > 0),
      threadsRunning_(op_->threadsWanted_) {
  for (std::size_t port = 0; port < model().inputs.size(); ++port) {
    const std::size_t listed = std::min(port, types.size() - 1);
    inputs.push_back({types[listed], handlers[listed]});
  }
  for (const auto& port : op_->ports_) outputs.emplace_back(port.buffer.type());
}

void Node::call(Hook hook) {
  if (execution_->stopping()) throw Stopped{};
  const bool succeeded = execution_->attempt(name, [&] {
    op_->time_ = std::max(op_->time_, op_->outputWatermark_ + tick);
    hook();
    for (std::size_t port = 0; port < outputs.size(); ++port) flush(port);
  });
  if (!succeeded) throw Stopped{};
}

void Node::attach(Execution& execution) {
  execution_ = &execution;
  op_->node_ = this;
  for (std::size_t port = 0; port < outputs.size(); ++port) {
    outputs[port].batchSizeMax = execution.batchSizeMax();
    op_->ports_[port].buffer.timed = outputs[port].timed;
  }
  for (std::size_t port = 0; port < inputs.size(); ++port) {
    if (!inputs[port].timed || model().inputs[port].control) continue;
    for (Edge* edge : inputs[port].edges) {
      if (!edge->back) edge->valveInput = valveInputs_++;
    }
  }
  valve_ = WatermarkValve(valveInputs_);
  producing_ = isSource();
  if (producing_) lane->addSource(*this);
  if (model().submitters == Submitters::AnyThread && !outputs.empty()) execution.begin();
}

void Node::allPortsReady() {
  call([&] { op_->allPortsReady(); });
}

void Node::prepareToShutdown() {
  execution_->attempt(name, [&] { op_->prepareToShutdown(); });
}

void Node::close() {
  for (auto& port : op_->ports_) {
    if (!submitsFromThreads_) port.limit = 0;
  }
  lane->claim();
  closing_ = true;
  execution_->attempt(name, [&] { op_->close(); });
  closing_ = false;
}

OperatorReport Node::report() const {
  OperatorReport report{.name = name};
  for (const Input& input : inputs) report.in.push_back(input.tuples->value());
  for (const Output& output : outputs) report.out.push_back(output.tuples.value());
  const std::lock_guard lock(mutex_);
  for (const auto& [key, counter] : op_->counters_) report.counters[key] = counter.value();
  return report;
}

Counter& Node::counter(const std::string& counterName) {
  const std::lock_guard lock(mutex_);
  return op_->counters_[counterName];
}

void Node::receive(const Edge& edge, const RawBatch& batch, bool exclusive) {
  fireTimerIfDue();
  const Input& input = inputs[edge.input];
  input.tuples->add(static_cast<std::int64_t>(batch.size));
  call([&] {
    const RawBatch joined{batch.tuples, batch.size, joinWatermarks(edge, batch)};
    if (joined.size > 0) input.deliver(*op_, joined, edge.input, exclusive);
    op_->advanceWatermark(joined.timeline.after);
  });
}

/// Restates a batch's timeline in the operator's watermark, which all its streams have a say in.
Timeline Node::joinWatermarks(const Edge& edge, const RawBatch& batch) {
  if (!inputs[edge.input].timed) return {};
  const Timeline& own = batch.timeline;
  if (edge.valveInput && valveInputs_ == 1) return own;

  const auto join = [&](Timestamp watermark) {
    return edge.valveInput ? valve_.advance(*edge.valveInput, watermark) : op_->inputWatermark_;
  };
  Timeline joined{.times = own.times};
  if (own.times == nullptr) {
    // Only a loop can bring tuples without event time to a port that has it.
    times_.assign(batch.size, op_->time_);
    joined.times = times_.data();
  }
  watermarks_.resize(batch.size);
  for (std::size_t i = 0; i < batch.size; ++i) {
    watermarks_[i] = join(own.times == nullptr ? minTime : own.watermarkAt(i));
  }
  joined.watermarks = watermarks_.data();
  joined.after = join(own.after);
  return joined;
}

void Node::receive(const Edge& edge, Punctuation punctuation) {
  fireTimerIfDue();
  if (punctuation == Punctuation::WindowMarker) {
    return call([&] { op_->process(punctuation, edge.input); });
  }
  if (edge.valveInput) call([&] { op_->advanceWatermark(valve_.end(*edge.valveInput)); });
  Input& input = inputs[edge.input];
  ++input.ended;
  if (input.closed()) closeInput(edge.input);
}

void Node::closeInput(std::size_t port) {
  const auto closed = [&](std::size_t input) { return inputs[input].closed(); };
  const bool allClosed =
      std::all_of(inputs.begin(), inputs.end(), [](const Input& input) { return input.closed(); });
  call([&] {
    op_->process(Punctuation::FinalMarker, port);
    for (std::size_t output = 0; output < outputs.size(); ++output) {
      const auto& scope = model().outputs[output].finalPunctuationPortScope;
      const bool due =
          scope ? !scope->empty() && std::all_of(scope->begin(), scope->end(), closed) : allClosed;
      if (due) submit(output, Punctuation::FinalMarker);
    }
  });
  if (finished()) timer_ = maxTime;
}

/// Whether every port has closed.
bool Node::finished() const {
  return finalsSubmitted_ == outputs.size() && !(isSource() && outputs.empty()) &&
         std::all_of(inputs.begin(), inputs.end(), [](const Input& in) { return in.closed(); });
}

bool Node::produce() {
  call([&] { producing_ = !finished() && op_->produce(); });
  endSourceIfSpent();
  return producing_;
}

void Node::endSourceIfSpent() {
  if (!isSource() || producing_ || threadsRunning_ > 0 || timer_ != maxTime) return;
  if (model().submitters == Submitters::AnyThread) return;
  call([&] {
    for (std::size_t port = 0; port < outputs.size(); ++port) {
      submit(port, Punctuation::FinalMarker);
    }
  });
}

void Node::setTimer(Timestamp time) {
  if (!lane->isCurrent()) throw UsageError("setTimer is for the operator's hooks, not its threads");
  timer_ = time;
  if (!std::exchange(everSetTimer_, true)) lane->addTimed(*this);
}

void Node::fireTimerIfDue() {
  if (timer_ == maxTime) return;
  if (finished()) timer_ = maxTime;
  const Timestamp now = execution_->clock().now();
  if (now < timer_) return;
  timer_ = maxTime;
  call([&] { op_->onTimer(now); });
  if (finished()) timer_ = maxTime;
  endSourceIfSpent();
}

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
  for (std::size_t index = first; threadsStarted_ && index < first + count; ++index) {
    execution_->spawn([this, index] { runThread(index); });
  }
  return first;
}

void Node::startThreads() {
  const std::lock_guard lock(mutex_);
  threadsStarted_ = true;
  for (std::size_t index = 0; index < op_->threadsWanted_; ++index) {
    execution_->spawn([this, index] { runThread(index); });
  }
}

void Node::runThread(std::size_t index) {
  if (!isSource()) {
    execution_->attempt(name, [&] { op_->process(index); });
    return;
  }
  // A source's end, or its failure, queues behind its tuples, so none of them is lost.
  try {
    op_->process(index);
    if (--threadsRunning_ == 0) lane->mailbox().post([this] { endSourceIfSpent(); });
  } catch (...) {
    lane->mailbox().post(
        [this, error = std::current_exception()] { call([&] { std::rethrow_exception(error); }); });
  }
}

}  // namespace weir::detail
