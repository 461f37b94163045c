#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <utility>

#include "weir/core/time.h"
#include "weir/runtime/detail/tuple_buffer.h"
#include "weir/runtime/job_context.h"
#include "weir/runtime/operator_model.h"
#include "weir/runtime/region.h"
#include "weir/runtime/status.h"

namespace weir {

class OperatorBase;

namespace detail {
class Node;
class NodeState;
class NodeThreads;
struct SourcePlan;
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
  friend class detail::NodeState;

  std::atomic<std::int64_t> value_ = 0;
  std::atomic<bool> ofThisRun_ = false;
};

/// What the engine does for one operator. The operator calls these functions as its own, and other
/// code that works for it is given its `operatorContext()`. But for `model`, `createThreads` and
/// `counter`, they need the job to be running, and throw `UsageError` before.
class OperatorContext {
 public:
  OperatorContext(const OperatorContext&) = delete;
  OperatorContext& operator=(const OperatorContext&) = delete;

  const OperatorModel& model() const { return model_; }
  /// Whether its job has started.
  bool hasStarted() const { return node_ != nullptr; }
  /// In its graph.
  const std::string& operatorName() const;
  JobContext& jobContext() const;

  /// The final marker closes the port: whatever is submitted there afterwards is dropped.
  void submit(Punctuation punctuation, std::size_t port = 0);

  /// For code that is compiled once for all tuples. The batch must be of the port's type.
  void submitBatch(std::size_t port, const detail::RawBatch& batch);

  /// Submits the final marker on every output port.
  void closeOutputs();

  /// Submits a window marker on every output port, and ignores a final marker.
  void forwardWindowPunctuation(Punctuation punctuation);

  /// Sends on what has been submitted, for a hook that is about to wait or to take long.
  void flush();

  /// For an operator's own thread. The task runs once the next operators have taken what that has
  /// submitted so far, and not at all if the job stops before.
  void afterDelivery(std::function<void()> task);

  /// Promises that nothing submitted from now on has a time at or before `watermark`.
  void submitWatermark(Timestamp watermark);

  /// Has the outputs hold back no watermark downstream, until their next tuple or watermark.
  void submitIdle();

  /// Tells the job's status how things stand with the outside. Any thread may call it.
  void setWait(Wait wait, std::string reason = {});
  /// Whether no operator upstream is behind, at fault or paused.
  bool sourcesAreQuiet() const;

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

  /// Whether any of its inputs has event time, and whether all of them have ended.
  bool hasEventTime() const;
  bool inputsHaveEnded() const;

  /// Of an output that carries changes.
  ChangeDemand demandFor(std::size_t port) const;
  /// Of an input: the least `expiry` among the outputs that its changes come through.
  std::optional<Duration> expiryBefore(std::size_t port) const;

  /// Whether the job resumes, and this operator's input does not start again from its beginning.
  bool inputContinues() const;

  /// For the engine's own sources: what they are told of their tuples' way to event time. Known
  /// from `allPortsReady` on.
  const detail::SourcePlan& sourcePlan() const;

  /// Null if the operator is in no region. Known from `allPortsReady` on.
  ConsistentRegionContext* consistentRegion() const;

  /// The counter of this name, made on first use. Keep the reference.
  Counter& counter(const std::string& name);

  /// Adds a line to the job's report, unless the message is empty.
  void warn(const std::string& message);

 private:
  friend class OperatorBase;
  friend class detail::Node;
  friend class detail::NodeState;
  friend class detail::NodeThreads;

  explicit OperatorContext(OperatorModel model) : model_(std::move(model)) {}
  ~OperatorContext() = default;

  detail::Node& node() const;
  void checkPort(std::size_t port) const;

  OperatorModel model_;
  detail::Node* node_ = nullptr;
  std::size_t threadsWanted_ = 0;
  std::map<std::string, Counter> counters_;
  Duration downtime_{};
};

}  // namespace weir
