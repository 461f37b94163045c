#include "weir/runtime/detail/operator_logic.h"

#include "runtime/node.h"

namespace weir {

OperatorReport OperatorLogic::report() const { return operator_->report(); }

Counter& OperatorLogic::counter(const std::string& name) const {
  return operator_ != nullptr ? operator_->counter(name) : counters_[name];
}

void OperatorLogic::warn(const std::string& message) const {
  if (!running()) throw UsageError("logic cannot warn before its job runs");
  operator_->warn(message);
}

void OperatorLogic::flush() const {
  if (running()) operator_->flush();
}

void OperatorLogic::requestShutdown() const {
  if (!running()) throw UsageError("a job cannot be shut down before it runs");
  operator_->requestShutdown();
}

bool OperatorLogic::shutdownRequested() const {
  return running() && operator_->shutdownRequested();
}

}  // namespace weir
