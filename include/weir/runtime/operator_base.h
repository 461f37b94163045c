#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "weir/core/checkpoint.h"
#include "weir/core/time.h"
#include "weir/runtime/detail/tuple_buffer.h"
#include "weir/runtime/operator_model.h"
#include "weir/runtime/region.h"
#include "weir/runtime/status.h"

namespace weir {

class OperatorLogic;

namespace detail {
class Node;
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

/// A mark that travels in order with a stream's tuples.
enum class Punctuation {
  WindowMarker,  ///< Ends a group of tuples.
  FinalMarker,   ///< Ends the stream.
};

/// A number in the job's report. Any thread may add to it.
class Counter {
 public:
  void add(std::int64_t amount = 1) { value_.fetch_add(amount, std::memory_order_relaxed); }
  void set(std::int64_t value) { value_.store(value, std::memory_order_relaxed); }
  std::int64_t value() const { return value_.load(std::memory_order_relaxed); }

  /// For a fact of this run, such as a port's number: no checkpoint then replaces the value.
  Counter& ofThisRun() {
    ofThisRun_ = true;
    return *this;
  }

 private:
  friend class detail::Node;

  std::atomic<std::int64_t> value_ = 0;
  std::atomic<bool> ofThisRun_ = false;
};

/// The part of an `Operator` that does not depend on its tuple types.
///
/// One thread owns an operator and calls its hooks one at a time, so its state needs no lock. The
/// exceptions are `process(thread)` and `prepareToShutdown`. An exception from any hook stops the
/// job, and reaches the caller of `run` as an `OperatorError`, unless a consistent region recovers.
class OperatorBase {
 public:
  OperatorBase(const OperatorBase&) = delete;
  OperatorBase& operator=(const OperatorBase&) = delete;
  virtual ~OperatorBase();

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
  virtual bool canRollBack() const { return !model_.outputs.empty() && caveat().empty(); }

  /// For a source with finite input, in a job that an earlier run has finished, after `reset`:
  /// names input that has come since. The job fails unless this is empty.
  virtual std::string unreadInput() { return {}; }

  /// For the job's status, if it has windows. It is asked only while someone looks.
  virtual std::optional<OpenWindows> openWindows() { return std::nullopt; }

  const OperatorModel& model() const { return model_; }

 protected:
  using TupleTypes = std::initializer_list<const detail::TupleType*>;
  OperatorBase(OperatorModel model, std::size_t inputTypes, TupleTypes outputTypes);

  /// The final marker closes the port: whatever is submitted there afterwards is dropped.
  void submit(Punctuation punctuation, std::size_t port = 0);

  /// Submits a window marker on every output port, and ignores a final marker.
  void forwardWindowPunctuation(Punctuation punctuation);

  /// Sends on what has been submitted, for a hook that is about to wait or to take long.
  void flush();

  /// Promises that nothing submitted from now on has a time at or before `watermark`.
  void submitWatermark(Timestamp watermark);

  /// Has the outputs hold back no watermark downstream, until their next tuple or watermark.
  void submitIdle();

  /// Tells the job's status how things stand with the outside. Any thread may call it.
  void setWait(Wait wait, std::string reason = {});
  /// Whether no operator upstream is behind, at fault or paused.
  bool sourcesAreQuiet() const;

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

  /// Starts threads that run `process(thread)`, and returns the first one's number. Those asked for
  /// before the job runs start when every operator is ready.
  std::size_t createThreads(std::size_t count);

  /// Has `onTimer` called at `time` on the job's clock, in place of any earlier request; `maxTime`
  /// cancels. A set timer keeps the job alive until all the operator's ports have closed.
  void setTimer(Timestamp time);
  /// The time on the job's clock.
  Timestamp now() const;

  /// A clock for measuring ages, which stands still from a cut until the job goes on from that cut.
  /// The second is `setTimer` for a time on it.
  Timestamp runningTime() const { return saturatingAdd(now(), -downtime_); }
  void setRunningTimer(Timestamp time) {
    setTimer(time == maxTime ? time : saturatingAdd(time, downtime_));
  }

  /// Ends the job early, without final markers.
  void requestShutdown();
  /// Whether the operator's threads should return. The second waits until they should.
  bool shutdownRequested() const;
  void blockUntilShutdownRequest() const;
  /// Whether a stop has been asked for, though its last cut may be still to come.
  bool stopRequested() const;
  /// `RunOptions::untilCaughtUp`: a source should return where it would wait for more input. The
  /// runtime then sends no final marker.
  bool untilCaughtUp() const;

  /// How many threads the job has for `parallelFor`.
  std::size_t threads() const;

  /// Calls `task(0)` to `task(count - 1)` and returns when all have. The job's threads share them
  /// if `tuples`, the size of the work, is worth it. A task may not submit.
  void parallelFor(std::size_t count, std::size_t tuples,
                   const std::function<void(std::size_t)>& task) const;

  /// How many tuples a source should submit in one `produce`.
  std::size_t batchSize() const;

  /// Has `produce` called again, once there is room downstream. An operator with inputs may ask
  /// too, to submit much output a little at a time.
  void produceAgain();

  /// For an input that `pushesBack`. At 0, the sources upstream wait, except those that also feed
  /// another of the operator's inputs. What they have sent still arrives, and so does every cut.
  void setRoom(std::size_t port, std::size_t tuples);

  /// How many more tuples are wanted downstream, up to a batch: of all outputs, or of one.
  std::size_t room() const;
  std::size_t room(std::size_t port) const;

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

  /// Null if the operator is in no region. Known from `allPortsReady` on.
  ConsistentRegionContext* consistentRegion() const;

  /// The counter of this name, made on first use. Keep the reference.
  Counter& counter(const std::string& name);

  /// Adds a line to the job's report.
  void warn(const std::string& message);

 private:
  friend class OperatorLogic;
  friend class detail::Node;
  friend struct detail::Dispatch;
  template <class, class>
  friend class Operator;

  /// When the watermark has risen: before the next tuple, or after the batch if the operator takes
  /// batches. It is `maxTime` once, before the last final marker. The runtime forwards it.
  /// Private so that only the runtime can call this default, which spares it the calls.
  virtual void onWatermark(Timestamp /*watermark*/) { hearsWatermarks_ = false; }

  struct Port {
    detail::TupleBuffer buffer;
    /// Tuples may be stored inline while the buffer holds fewer. The first and last of a batch, and
    /// all on a port that is closed or shared with threads, take the slow way, which checks more.
    std::size_t limit = 0;
  };

  detail::Node& node() const;
  void checkPort(std::size_t port, const detail::TupleType* type) const;
  void submitSlowly(std::size_t port, const void* tuple, std::optional<Timestamp> time);
  void submitBatch(std::size_t port, const detail::RawBatch& batch);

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

  OperatorModel model_;
  std::vector<Port> ports_;
  detail::Node* node_ = nullptr;
  std::size_t threadsWanted_ = 0;
  std::map<std::string, Counter> counters_;
  std::vector<StateHandler*> handlers_;
  std::vector<std::unique_ptr<StateHandler>> values_;

  Timestamp time_ = minTime + tick;
  Timestamp inputWatermark_ = minTime;
  Timestamp outputWatermark_ = minTime;
  Timestamp watermarkLimit_ = maxTime;
  Duration downtime_{};
  /// A batch is in hand, but none of its tuples.
  bool timeUnknown_ = false;
  bool hearsWatermarks_ = true;
  bool forwardsWatermarks_ = true;
};

}  // namespace weir
