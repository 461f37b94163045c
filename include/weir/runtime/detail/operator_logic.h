#pragma once

#include <cstddef>
#include <exception>
#include <map>
#include <string>

#include "weir/runtime/operator_base.h"
#include "weir/runtime/report.h"

namespace weir {

/// Code and state that stand in front of any operator, as SPL's `logic` clause does. The operator's
/// functions may use that state, so the engine calls them in order and on one thread.
class OperatorLogic {
 public:
  virtual ~OperatorLogic() = default;

  /// If true, the operator is given its tuples one at a time, each after `onTuple` has seen it.
  virtual bool hearsTuples() const { return false; }
  virtual void onTuple(const void* /*tuple*/, std::size_t /*port*/) {}

  /// Whether to go on with the next tuple after `onTuple` or the operator has thrown this.
  virtual bool survives(const std::exception& /*error*/) { return false; }

  /// `onPunct` is called before the operator's own handler. A host does not make copies of an
  /// operator for which it has an effect.
  virtual bool hearsPunctuation() const { return false; }
  virtual void onPunct(Punctuation /*punctuation*/, std::size_t /*port*/) {}

  /// Whether the operator's own functions use none of the logic's state and have no effects, so
  /// that they may also be tried on a tuple ahead of its turn.
  virtual bool leavesOperatorPure() const { return false; }

  /// What is saved and restored with the operator, if anything.
  virtual StateHandler* state() { return nullptr; }

  // The operator's functions of these names. A counter may be made before the job runs.
  Counter& counter(const std::string& name) const;
  void warn(const std::string& message) const;
  void flush() const;
  void requestShutdown() const;
  bool shutdownRequested() const;

  // These need it to be running.
  const OperatorModel& model() const { return operator_->model(); }
  ConsistentRegionContext* consistentRegion() const { return operator_->consistentRegion(); }

  /// What the operator has counted so far.
  OperatorReport report() const;

 protected:
  /// Whether the operator's job has started.
  bool running() const { return operator_ != nullptr && operator_->hasStarted(); }

 private:
  friend class detail::Node;
  OperatorBase* operator_ = nullptr;
  /// Until the operator takes them over.
  mutable std::map<std::string, Counter> counters_;
};

}  // namespace weir
