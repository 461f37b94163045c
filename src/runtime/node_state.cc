// Saving and restoring a node: the runtime's own state for it, then the operator's.

#include "runtime/execution.h"
#include "runtime/node.h"

namespace weir::detail {

std::vector<StateHandler*> Node::stateHandlers() const {
  std::vector<StateHandler*> handlers = op_->handlers_;
  if (auto* own = dynamic_cast<StateHandler*>(op_.get())) handlers.push_back(own);
  return handlers;
}

bool Node::stillWaiting() const {
  for (std::size_t port = 0; port < inputs.size(); ++port) {
    if (!inputs[port].closed() && !model().inputs[port].control) return !stateHandlers().empty();
  }
  return false;
}

void Node::drain() {
  fireTimerIfDue();
  call([&] {
    for (StateHandler* handler : stateHandlers()) handler->drain();
  });
}

void Node::checkpoint(Checkpoint& checkpoint) {
  call([&] {
    checkpoint << op_->time_ << op_->inputWatermark_ << op_->outputWatermark_ << valve_ << timer_;
    for (const Input& input : inputs) checkpoint << input.ended;
    for (const Output& output : outputs) checkpoint << output.closed << output.watermark.load();
    // Each handler has a checkpoint to itself, so one that misreads cannot mislead the next.
    for (StateHandler* handler : stateHandlers()) {
      Checkpoint own;
      handler->checkpoint(own);
      checkpoint << own.bytes();
    }
  });
}

void Node::reset(Checkpoint& checkpoint) {
  call([&] {
    checkpoint >> op_->time_ >> op_->inputWatermark_ >> op_->outputWatermark_ >> valve_;
    setTimer(checkpoint.take<Timestamp>());
    for (Input& input : inputs) checkpoint >> input.ended;
    finalsSubmitted_ = 0;
    for (Output& output : outputs) {
      checkpoint >> output.closed;
      output.watermark = checkpoint.take<Timestamp>();
      output.finalSubmitted = output.closed;
      finalsSubmitted_ += output.closed;
    }
    for (StateHandler* handler : stateHandlers()) {
      Checkpoint own(checkpoint.take<std::string>());
      handler->reset(own);
      if (!own.atEnd()) throw StateError("reset read less than checkpoint wrote");
    }
  });
}

}  // namespace weir::detail
