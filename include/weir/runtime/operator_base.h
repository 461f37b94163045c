#pragma once

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "weir/core/checkpoint.h"
#include "weir/core/time.h"
#include "weir/runtime/detail/connector.h"
#include "weir/runtime/detail/tuple_buffer.h"
#include "weir/runtime/operator_context.h"
#include "weir/runtime/report.h"

namespace weir {

class OperatorLogic;

namespace detail {
class Node;
class NodeState;
class NodeStatus;
class NodeThreads;
class RawStage;
struct Dispatch;

template <class T>
class SavedValue final : public StateHandler {
 public:
  explicit SavedValue(T& value) : value_(value) { initial_ << value; }

  std::string describeState() const override { return describeSaved<T>(); }
  void checkpoint(Checkpoint& checkpoint) override { checkpoint << value_; }
  void reset(Checkpoint& checkpoint) override { checkpoint >> value_; }
  void resetToInitialState() override {
    initial_.rewind();
    reset(initial_);
  }

 private:
  T& value_;
  Checkpoint initial_;
};

}  // namespace detail

/// The part of an `Operator` that does not depend on its tuple types: its hooks, its state and the
/// event time of the tuple in hand. It calls the functions of `OperatorContext` as its own.
///
/// One thread owns an operator and calls its hooks one at a time, so its state needs no lock. The
/// exceptions are `process(thread)` and `prepareToShutdown`. An exception from any hook stops the
/// job, and reaches the caller of `run` as an `OperatorError`, unless a consistent region recovers.
class OperatorBase : protected OperatorContext {
 public:
  OperatorBase(const OperatorBase&) = delete;
  OperatorBase& operator=(const OperatorBase&) = delete;
  virtual ~OperatorBase();

  /// As it joins a graph whose files are on this machine: the place to refuse a path early. Its
  /// constructor touches no file, since a host such as Flink builds the job where they are not.
  virtual void checkFiles() {}

  /// Once, before any input, and after the operators downstream are ready. It may submit.
  virtual void allPortsReady() {}

  /// For an operator with no inputs: submits a little output without waiting for anything, and
  /// returns whether to be called again. A source that must wait uses a thread or the timer. The
  /// final marker follows once it has returned false, its threads have ended and no timer is set.
  virtual bool produce() { return false; }

  /// The body of a thread from `createThreads`. It runs beside the other hooks, and may submit.
  virtual void process(std::size_t /*thread*/) {}

  /// Sees every window marker, and one final marker a port: after the last of the port's streams
  /// has ended. What it submits precedes the final marker that the runtime then forwards. Window
  /// markers go no further unless it forwards them.
  virtual void process(Punctuation /*punctuation*/, std::size_t /*port*/) {}

  /// When the time given to `setTimer` has come.
  virtual void onTimer(Timestamp /*now*/) {}

  /// Once, at the end. If the job is stopped or fails, it comes from any thread, perhaps during
  /// another hook, and must wake whatever the operator has blocked.
  virtual void prepareToShutdown() {}

  /// Once, last, when all threads have ended. The place to complete output; it cannot submit.
  virtual void close() {}

  /// Why the operator cannot be exactly once in a region, as a warning for the start of the job.
  /// Empty if it can. A failure stops a region whose source has a caveat, since no replay is whole.
  virtual std::string caveat() const { return {}; }

  /// Whether its caveat is that it has state which no checkpoint holds, so that a resumed job would
  /// give wrong results. The job then resumes only if `mayDropState` names the operator.
  virtual bool forgetsAtResume() const { return false; }

  /// After a `reset` to an older checkpoint because the latest is damaged: whether the operator is
  /// sure to have published nothing since. Only if all are does the job go on.
  virtual bool canRollBack() const { return !model().outputs.empty() && caveat().empty(); }

  /// For a source with finite input, in a job that an earlier run has finished, after `reset`:
  /// names input that has come since. The job fails unless this is empty.
  virtual std::string unreadInput() { return {}; }

  /// For the job's status, if it has windows. It is asked only while someone looks.
  virtual std::optional<OpenWindows> openWindows() { return std::nullopt; }

  /// For Weir's own sources and sinks.
  virtual detail::Connector connector() { return {}; }

  using OperatorContext::model;

  /// Its services, to hand to code that works for it.
  OperatorContext& operatorContext() { return *this; }
  const OperatorContext& operatorContext() const { return *this; }

 protected:
  using TupleTypes = std::initializer_list<const detail::TupleType*>;
  OperatorBase(OperatorModel model, std::size_t inputTypes, TupleTypes outputTypes);

  /// The event time of the tuple in hand, which what is submitted inherits. Outside a tuple's
  /// handler it is the last tuple's, or just after the watermark if that is later.
  Timestamp eventTime() const { return time_; }

  /// For a handler of batches: takes one of its tuples in hand, with its time and the watermark in
  /// force at it, as the runtime does before a handler of tuples. Go through a batch in order.
  template <class T>
  const T& select(const Batch<T>& batch, std::size_t index) {
    if (batch.timeline.times != nullptr) {
      advanceWatermark(batch.timeline.watermarkAt(index));
      time_ = batch.timeline.times[index];
      timeUnknown_ = false;
    }
    return batch[index];
  }

  /// The least watermark of the input streams.
  Timestamp watermark() const { return inputWatermark_; }

  /// For an operator that keeps tuples waiting: forwards no watermark beyond `limit` until it is
  /// called again. It is not saved.
  void holdWatermark(Timestamp limit);

  /// Has the engine save and restore a member: a window or other `StateHandler`, or any
  /// `Checkpointable` value, whose initial state is the one it has now. Call it in the constructor.
  /// An operator that is itself a `StateHandler` needs no call for that.
  template <class State>
  void declareState(State& state) {
    if constexpr (std::is_base_of_v<StateHandler, State>) {
      handlers_.push_back(&state);
    } else {
      handlers_.push_back(
          &*values_.emplace_back(std::make_unique<detail::SavedValue<State>>(state)));
    }
  }

 private:
  friend class OperatorLogic;
  friend class detail::Node;
  friend class detail::NodeState;
  friend class detail::NodeStatus;
  friend class detail::NodeThreads;
  friend struct detail::Dispatch;
  template <class, class>
  friend class Operator;

  /// When the watermark has risen: before the next tuple, or after the batch if the operator takes
  /// batches. It is `maxTime` once, before the last final marker. The runtime forwards it.
  /// Private so that only the runtime can call this default, which spares it the calls.
  virtual void onWatermark(Timestamp /*watermark*/) { hearsWatermarks_ = false; }

  /// For an ordered input that `mayRunAhead`, while another is live and quiet: how far this one's
  /// own watermark has got. When that is called depends on timing. Its tuples come out of turn
  /// until that watermark has reached the result.
  virtual Timestamp onInputAhead(Timestamp /*watermark*/) { return minTime; }

  /// Not null if it only turns each batch into another, and so may run with its source.
  virtual const detail::RawStage* asStage() const { return nullptr; }

  /// Takes the tuples of several ports in the given order. By default, one run after another.
  virtual void processInterleaved(std::span<const detail::PortRun> runs);

  struct Port {
    detail::TupleBuffer buffer;
    /// Tuples may be stored inline while the buffer holds fewer. The first and last of a batch, and
    /// all on a port that is closed or shared with threads, take the slow way, which checks more.
    std::size_t limit = 0;
  };

  OperatorReport report() const;
  void checkType(std::size_t port, const detail::TupleType& type) const;
  void submitSlowly(std::size_t port, const void* tuple, std::optional<Timestamp> time);

  void advanceWatermark(Timestamp watermark) {
    if (watermark <= inputWatermark_) return;
    inputWatermark_ = watermark;
    if (hearsWatermarks_) onWatermark(watermark);
    forwardWatermark();
  }

  void forwardWatermark() {
    const Timestamp watermark = std::min(inputWatermark_, watermarkLimit_);
    // The final marker stands for the last watermark, and its handler may yet submit.
    if (forwardsWatermarks_ && watermark != maxTime) {
      outputWatermark_ = std::max(outputWatermark_, watermark);
    }
  }

  std::vector<Port> ports_;
  std::vector<StateHandler*> handlers_;
  std::vector<std::unique_ptr<StateHandler>> values_;

  Timestamp time_ = minTime + tick;
  Timestamp inputWatermark_ = minTime;
  Timestamp outputWatermark_ = minTime;
  Timestamp watermarkLimit_ = maxTime;
  /// A batch is in hand, but none of its tuples.
  bool timeUnknown_ = false;
  bool hearsWatermarks_ = true;
  bool forwardsWatermarks_ = true;
};

}  // namespace weir
