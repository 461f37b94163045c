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
#include "runtime/node_record.h"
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
/// final markers around them. node.cc has the way in, node_output.cc the way out, node_threads.cc
/// the operator's threads, node_room.cc pushing back, node_state.cc checkpoints, and node_status.cc
/// idleness and what it shows.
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
  void startThreads();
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

  // Checkpoints. What concerns outputs belongs to the output lane, and the rest to the lane.
  std::vector<StateHandler*> stateHandlers() const;
  /// Empty if it keeps nothing that its neighbours do not know.
  std::string describeState() const;
  /// Whether it can go on from state that was saved with this description.
  bool accepts(const std::string& description) const;
  /// False if it is known to have had other submission values then.
  bool hasValuesOf(const NodeRecord& record) const;
  void drain();
  void recordOutputs(NodeRecord& record) const;
  void recordOperator(NodeRecord& record) const;
  Snapshot snapshot(const NodeRecord& record, std::int64_t cut);
  /// From the background. False if the operator failed.
  bool completeSnapshot(Snapshot& snapshot);
  void tellDurable(std::int64_t cut, std::int64_t retired);
  /// Has the operator's running time go on from that of the record.
  void restoreRunningTime(const NodeRecord& record);
  void restoreOutputs(const NodeRecord& record);
  void restoreOperator(const NodeRecord& record);
  void restoreCounts(const NodeRecord& record);
  void resetHandlers(const OperatorState& state);
  /// Says which members were dropped from the values that have been read.
  void warnOfLosses(const Checkpoint& read) const;
  /// Starts again the threads that have ended, unless the operator has finished.
  void restartThreads(std::int64_t reset);
  /// After a reset: repeats each output's watermark and final marker.
  void announce();

  /// Runs a task on the output lane, behind all that has been submitted; and on the lane.
  void afterOutput(std::function<void()> task);
  void onLane(std::function<void()> task);

  // Pushing back. The first three are for any thread.
  std::size_t room() const;
  /// Wakes the operator if it may be waiting for room.
  void noteRoom();
  /// Has a source's own thread wait for room, unless a cut would have to wait for that thread.
  void awaitRoom() const;
  /// While it is paused, it has no room. Any thread may call it.
  void setPaused(bool isPaused);
  /// Whether an input of its own has no room.
  bool full() const;
  void setRoom(std::size_t port, std::size_t tuples);
  void produceAgain();

  // Status. `inspect` is for the lane, and notes what `status` cannot read from other threads.
  void inspect();
  OperatorStatus status() const;
  void setWait(Wait wait, std::string reason);
  bool sourcesAreQuiet();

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
  std::size_t createThreads(std::size_t count);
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

 private:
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

  void spawn(std::size_t thread);
  void runInRegion(std::size_t thread);
  bool endThread(std::size_t thread, std::int64_t resetKnown);
  void watchReset(std::int64_t resetKnown);
  void runThread(std::size_t thread);

  Timeline joinWatermarks(const Edge& edge, const RawBatch& batch);
  void deliverSingly(const RawBatch& batch, std::size_t port, bool exclusive);
  void deliver(Punctuation punctuation, std::size_t port);
  void receiveIdle(Edge& edge);
  void forwardCaughtUp();
  void sendCaughtUp();
  const Edge* slowestInput() const;
  void closeInput(std::size_t port);
  /// Whether every port has closed.
  bool finished() const;
  void noteChanged() const;
  void restoreOwnCounts(const NodeRecord& record);

  bool heldBack() const { return !submitsFromThreads_ && room() == 0; }
  bool timerCounts() const;
  /// Without the definition.
  std::string describeHandlers(bool inOtherForms) const;
  void loadHandlers(const OperatorState& state);
  /// If its logic has other variables than it had, returns their part as it would be now. `parts`
  /// gains or loses the place for that.
  std::string adaptVariables(const std::string& description, std::vector<std::string_view>& parts);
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
  /// Its lane polls it.
  std::atomic<bool> polled_ = false;
  /// A source has not run since room was made. It may, even if another has taken that room.
  std::atomic<bool> owedTurn_ = false;
  std::atomic<bool> paused_ = false, sentCaughtUp_ = false;
  std::atomic<bool> inHook_ = false, closing_ = false, caughtUp_ = false;
  std::atomic<std::size_t> finalsSubmitted_ = 0;

  std::atomic<std::size_t> stateBytes_ = 0;
  std::atomic<Wait> wait_ = Wait::Quiet;

  /// Guards the operator's counters and the rest.
  mutable std::mutex mutex_;
  std::string waitReason_;
  struct {
    Timestamp watermark = minTime;
    std::optional<OpenWindows> windows;
    std::size_t waiting = 0;
    const Edge* awaited = nullptr;
  } inspected_;
  bool threadsStarted_ = false;
  std::atomic<std::size_t> threadsRunning_ = 0;
  /// In a region, where a reset may bring them back.
  std::vector<std::size_t> endedThreads_;
  /// The latest reset, if that left the operator with work to do, and otherwise 0.
  std::int64_t restartedBy_ = 0;
};

using Nodes = std::vector<std::unique_ptr<Node>>;

}  // namespace weir::detail
