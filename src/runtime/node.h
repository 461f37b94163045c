#pragma once

#include <atomic>
#include <cstddef>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/mailbox.h"
#include "runtime/node/backpressure.h"
#include "runtime/node/state.h"
#include "runtime/node/status.h"
#include "runtime/node/threads.h"
#include "runtime/order/ordered_inputs.h"
#include "runtime/ports.h"
#include "weir/runtime/detail/operator_logic.h"
#include "weir/runtime/detail/operator_notes.h"
#include "weir/runtime/errors.h"
#include "weir/runtime/report.h"
#include "weir/window/detail/watermark_valve.h"

namespace weir::detail {

class Execution;
class Member;
struct SourcePlan;

/// An exception that belongs to another operator than the one whose hook it leaves.
struct Blamed {
  std::string operatorName;
  std::exception_ptr cause;
};

/// What the graph says of an operator and regions.
struct Placement {
  std::optional<RegionOptions> start;
  bool autonomous = false, stepwise = false;
  std::optional<Duration> checkpointPeriod;
};

/// An operator in a graph: it calls the operator's hooks, and applies the rules of watermarks and
/// final markers around them. node.cc has the way in, and node_output.cc the way out.
class Node {
 public:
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

  Node(std::string nodeName, std::unique_ptr<OperatorBase> op,
       std::span<const TupleType* const> types, std::span<const Dispatch::Deliver> handlers);

  OperatorBase& op() const { return *op_; }
  const OperatorModel& model() const { return op_->model(); }
  Execution& execution() const { return *execution_; }
  bool isSource() const { return inputs.empty(); }

  /// Whether threads other than its lane's may submit. Its output then goes through a mailbox.
  bool submitsFromThreads() const { return submitsFromThreads_; }

  /// Whether the next node may run with this one, as if they were one.
  bool fusesWith(const Node& next) const;

  bool stepwise() const;
  /// How many tuples it collects before it sends them.
  std::size_t batchSize() const;

  template <class Visit>
  void forEachInputEdge(const Visit& visit) const {
    for (const Input& input : inputs) {
      for (Edge* edge : input.edges) visit(*edge);
    }
  }
  template <class Visit>
  void forEachOutputEdge(const Visit& visit) const {
    for (const Output& output : outputs) {
      for (const auto& edge : output.edges) visit(*edge);
    }
  }

  /// Those into ports other than control ports.
  std::vector<Edge*> dataEdges() const;
  /// Whether it keeps the tuples of some input waiting.
  bool pushesBack() const;

  void makeThreaded(std::size_t port);
  void setLogic(OperatorLogic& logic);
  bool hasLogic() const { return logic_ != nullptr; }
  bool logicLeavesPure() const { return !hasLogic() || logic_->leavesOperatorPure(); }
  bool logicHearsPunctuation() const { return hasLogic() && logic_->hearsPunctuation(); }

  // The life cycle, in order.
  void attach(Execution& execution);
  /// Once the regions are known. Returns whether it has any to order.
  bool orderInputs();
  void allPortsReady();
  void prepareToShutdown();
  void close();
  OperatorReport report() const;
  /// Whether it has state, and an input other than a control port that has not closed.
  bool stillWaiting() const;

  /// Null unless the operator is a `Stage`.
  const RawStage* stage() const { return op_->asStage(); }

  /// Of a source, from `allPortsReady` on.
  const SourcePlan& sourcePlan() const;

  // From the lane.
  void receive(Edge& edge, const RawBatch& batch, bool exclusive);
  void receive(Edge& edge, Punctuation punctuation);
  // From its `OrderedInputs`, for what has had its turn.
  void take(std::span<PortRun> runs);
  void take(Edge& edge, Punctuation punctuation);
  void advanceWatermark(Timestamp watermark);
  /// Of the input that `mayRunAhead`.
  Timestamp runAhead(Timestamp watermark);
  void noteRanAhead();
  void forwardIdleness();

  /// False while its region holds it still.
  bool running() const;
  /// Whether `produce` is wanted, and has room.
  bool producing() const { return producing_ && !heldBack(); }
  void produce();
  void endSourceIfSpent();
  /// Of a source: it has read all that there is for now, and has left its streams open.
  bool caughtUp() const { return caughtUp_; }
  bool outputsClosed() const { return finalsSubmitted_ == outputs.size(); }
  void noteIfFinished();
  void fireTimerIfDue();
  Timestamp timer() const { return timer_ != maxTime && timerCounts() ? timer_ : maxTime; }
  /// Calls into the operator, and sends on what it has submitted.
  void call(Hook hook);

  std::vector<StateHandler*> stateHandlers() const;
  /// After a reset: repeats each output's watermark and final marker.
  void announce();

  /// Runs a task on the output lane, behind all that has been submitted; and on the lane.
  void afterOutput(std::function<void()> task);
  void onLane(std::function<void()> task);

  // From the operator.
  void submitIdle();
  void submit(std::size_t port, const void* tuple, std::optional<Timestamp> time);
  void submit(std::size_t port, const RawBatch& batch);
  void submit(std::size_t port, Punctuation punctuation);
  void submitWatermark(Timestamp watermark);
  /// How many tuples have been submitted there, and not yet sent on.
  std::size_t unsent(std::size_t port) const { return op_->ports_[port].buffer.size; }
  /// Within `call`: hands the operator a batch, and then the watermark after it.
  void deliver(const RawBatch& batch, std::size_t port, bool exclusive);
  void flush();
  void setTimer(Timestamp time);
  void produceAgain();
  Counter& counter(const std::string& counterName);

  std::string name;
  /// Its place in the graph.
  std::size_t index = 0;
  std::vector<Input> inputs;
  std::deque<Output> outputs;
  Lane* lane = nullptr;
  /// The lane that hands its output on: its own, unless it has inputs and submits from threads.
  Lane* outputLane = nullptr;
  Placement placement;
  /// What `Graph::define` has said.
  std::string definition;
  OperatorNotes notes;
  /// Null outside a region.
  Member* member = nullptr;

  Backpressure backpressure{*this};
  NodeThreads threads;
  NodeState state{*this};
  NodeStatus status{*this};

 private:
  friend class Backpressure;
  friend class NodeThreads;
  friend class NodeState;
  friend class NodeStatus;

  /// Runs the operator's code. If that throws, resets its region or stops the job, and returns
  /// false. `lastReset` gives the latest reset that the code can have known of.
  template <class Action, class LastReset>
  bool attempt(const Action& action, const LastReset& lastReset) {
    try {
      action();
      return true;
    } catch (const Stopped&) {
      return false;
    } catch (const Blamed& blamed) {
      fail(blamed, lastReset);
    } catch (...) {
      fail({name, std::current_exception()}, lastReset);
    }
    return false;
  }
  void fail(const Blamed& blamed, const std::function<std::int64_t()>& lastReset);

  Timeline joinWatermarks(const Edge& edge, const RawBatch& batch);
  void deliverSingly(const RawBatch& batch, std::size_t port, bool exclusive);
  void deliver(Punctuation punctuation, std::size_t port);
  void receiveIdle(Edge& edge);
  void forwardCaughtUp();
  /// After a hook that may have let out the last of the tuples that it held.
  void forwardCaughtUpIfOwed();
  void sendCaughtUp();
  void closeInput(std::size_t port);
  /// Whether every port has closed.
  bool finished() const;
  void noteChanged() const;

  bool heldBack() const { return !submitsFromThreads_ && backpressure.room() == 0; }
  bool timerCounts() const;
  bool maySubmit() const;
  ConsistentRegionContext* implicitPermit() const;
  void flush(std::size_t port);
  void post(std::size_t port, const RawBatch& batch);
  Mailbox::WhenFull whenFull() const;
  void noteFinalSubmitted();

  std::unique_ptr<OperatorBase> op_;
  OperatorLogic* logic_ = nullptr;
  Execution* execution_ = nullptr;
  std::shared_ptr<const SourcePlan> sourcePlan_;
  std::atomic<bool> submitsFromThreads_;
  bool stateless_;

  /// Null if it takes tuples as they come. The valve then joins their watermarks.
  std::unique_ptr<OrderedInputs> order_;
  WatermarkValve valve_{0};
  std::size_t valveInputs_ = 0;
  std::vector<Timestamp> times_, watermarks_;

  Timestamp timer_ = maxTime;
  bool everSetTimer_ = false;
  bool producing_ = false;
  /// Its inputs have caught up, but it still holds some of their tuples.
  bool owesCaughtUp_ = false;
  std::atomic<bool> sentCaughtUp_ = false;
  std::atomic<bool> inHook_ = false, closing_ = false, caughtUp_ = false;
  std::atomic<std::size_t> finalsSubmitted_ = 0;

  mutable std::mutex countersMutex_;
};

using Nodes = std::vector<std::unique_ptr<Node>>;

}  // namespace weir::detail
