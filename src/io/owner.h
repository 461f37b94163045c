#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <string>

#include "weir/runtime/operator_base.h"

namespace weir::detail {

/// The operator that owns some untyped workings, which are compiled once. It lends them its
/// protected functions.
class Owner {
 public:
  explicit Owner(OperatorBase& op) : op_(op) {}

  void submit(Punctuation punctuation, std::size_t port = 0) const {
    constexpr void (OperatorBase::*function)(Punctuation, std::size_t) = &Names::submit;
    (op_.*function)(punctuation, port);
  }
  std::size_t room() const {
    constexpr std::size_t (OperatorBase::*function)() const = &Names::room;
    return (op_.*function)();
  }
  void closeOutputs() const {
    for (std::size_t port = 0; port < op_.model().outputs.size(); ++port) {
      submit(Punctuation::FinalMarker, port);
    }
  }
  void flush() const { (op_.*&Names::flush)(); }
  void setRoom(std::size_t tuples) const { (op_.*&Names::setRoom)(0, tuples); }
  void produceAgain() const { (op_.*&Names::produceAgain)(); }
  void setTimer(Timestamp time) const { (op_.*&Names::setTimer)(time); }
  Timestamp now() const { return (op_.*&Names::now)(); }
  ConsistentRegionContext* region() const { return (op_.*&Names::consistentRegion)(); }
  Counter& counter(const std::string& name) const { return (op_.*&Names::counter)(name); }
  void createThreads(std::size_t count) const { (op_.*&Names::createThreads)(count); }
  void setWait(Wait wait, std::string reason = {}) const {
    (op_.*&Names::setWait)(wait, std::move(reason));
  }
  void requestShutdown() const { (op_.*&Names::requestShutdown)(); }
  bool stopRequested() const { return (op_.*&Names::stopRequested)(); }
  bool untilCaughtUp() const { return (op_.*&Names::untilCaughtUp)(); }
  /// In its graph, once the job runs.
  std::string name() const;
  bool jobHasFailed() const;
  bool jobHasStateDirectory() const;
  /// For an operator's own thread. The task runs once the next operators have taken what that has
  /// submitted so far, and not at all if the job stops before.
  void afterDelivery(std::function<void()> task) const;
  OperatorBase& op() const { return op_; }
  /// Unless the message is empty.
  void warn(const std::string& message) const {
    if (!message.empty()) (op_.*&Names::warn)(message);
  }

  /// A wait that is negative or not a number is none, and no wait exceeds a century.
  Timestamp after(std::chrono::duration<double> wait) const {
    constexpr std::chrono::duration<double> longest = std::chrono::years(100);
    if (!(wait.count() > 0)) return now();
    return now() + std::chrono::duration_cast<Duration>(std::min(wait, longest));
  }

 private:
  struct Names : OperatorBase {
    using OperatorBase::consistentRegion;
    using OperatorBase::counter;
    using OperatorBase::createThreads;
    using OperatorBase::flush;
    using OperatorBase::now;
    using OperatorBase::produceAgain;
    using OperatorBase::requestShutdown;
    using OperatorBase::room;
    using OperatorBase::setRoom;
    using OperatorBase::setTimer;
    using OperatorBase::setWait;
    using OperatorBase::stopRequested;
    using OperatorBase::submit;
    using OperatorBase::untilCaughtUp;
    using OperatorBase::warn;
  };

  OperatorBase& op_;
};

}  // namespace weir::detail
