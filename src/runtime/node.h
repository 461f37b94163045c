#pragma once

#include <atomic>
#include <cstddef>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "runtime/mailbox.h"
#include "runtime/ports.h"
#include "weir/runtime/report.h"
#include "weir/window/watermark_valve.h"

namespace weir::detail {

class Execution;

/// An operator in a graph: it calls the operator's hooks, and applies the rules of watermarks and
/// final markers around them. node.cc has the way in, node_output.cc the way out, and node_state.cc
/// checkpoints.
class Node {
 public:
  Node(std::string nodeName, std::unique_ptr<OperatorBase> op,
       const std::vector<const TupleType*>& types, const std::vector<Dispatch::Deliver>& handlers);

  OperatorBase& op() const { return *op_; }
  const OperatorModel& model() const { return op_->model(); }
  Execution& execution() const { return *execution_; }
  bool isSource() const { return inputs.empty(); }

  /// Whether threads other than its lane's may submit. Its output then goes through a mailbox.
  bool submitsFromThreads() const { return submitsFromThreads_; }

  // The life cycle, in order.
  void attach(Execution& execution);
  void allPortsReady();
  void startThreads();
  void prepareToShutdown();
  void close();
  OperatorReport report() const;
  /// Whether it has state, and an input other than a control port that has not closed.
  bool stillWaiting() const;

  // From the lane.
  void receive(const Edge& edge, const RawBatch& batch, bool exclusive);
  void receive(const Edge& edge, Punctuation punctuation);
  bool produce();
  void fireTimerIfDue();
  Timestamp timer() const { return timer_; }

  // From the lane, while no tuple is on its way.
  void drain();
  void checkpoint(Checkpoint& checkpoint);
  void reset(Checkpoint& checkpoint);

  // From the operator.
  void submit(std::size_t port, const void* tuple, std::optional<Timestamp> time);
  void submit(std::size_t port, const RawBatch& batch);
  void submit(std::size_t port, Punctuation punctuation);
  void submitWatermark(Timestamp watermark);
  void setTimer(Timestamp time);
  std::size_t createThreads(std::size_t count);
  Counter& counter(const std::string& counterName);

  std::string name;
  std::vector<Input> inputs;
  std::deque<Output> outputs;
  Lane* lane = nullptr;
  /// The lane that hands its output on: its own, unless it has inputs and submits from threads.
  Lane* outputLane = nullptr;

 private:
  /// A reference to a lambda, which unlike `std::function` never allocates.
  class Hook {
   public:
    template <class Lambda>
    Hook(const Lambda& lambda)
        : lambda_(&lambda), run_([](const void* self) { (*static_cast<const Lambda*>(self))(); }) {}
    void operator()() const { run_(lambda_); }

   private:
    const void* lambda_;
    void (*run_)(const void*);
  };

  /// Calls into the operator on its lane, and sends on what it has submitted.
  void call(Hook hook);
  std::vector<StateHandler*> stateHandlers() const;
  void runThread(std::size_t index);

  Timeline joinWatermarks(const Edge& edge, const RawBatch& batch);
  void closeInput(std::size_t port);
  void endSourceIfSpent();
  bool finished() const;

  bool maySubmit() const;
  void flush(std::size_t port);
  void post(std::size_t port, const RawBatch& batch);
  Mailbox::WhenFull whenFull() const;
  void noteFinalSubmitted();

  std::unique_ptr<OperatorBase> op_;
  Execution* execution_ = nullptr;
  bool submitsFromThreads_;

  WatermarkValve valve_{0};
  std::size_t valveInputs_ = 0;
  std::vector<Timestamp> times_, watermarks_;

  Timestamp timer_ = maxTime;
  bool everSetTimer_ = false;
  bool producing_ = false;
  std::atomic<bool> closing_ = false;
  std::atomic<std::size_t> finalsSubmitted_ = 0;

  /// Guards the operator's counters and its count of threads.
  mutable std::mutex mutex_;
  bool threadsStarted_ = false;
  std::atomic<std::size_t> threadsRunning_ = 0;
};

using Nodes = std::vector<std::unique_ptr<Node>>;

}  // namespace weir::detail
