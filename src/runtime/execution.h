#pragma once

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <thread>
#include <typeindex>
#include <vector>

#include "runtime/lane.h"
#include "runtime/node.h"
#include "runtime/order/pauses.h"
#include "runtime/warnings.h"
#include "runtime/workers.h"
#include "weir/core/clock.h"
#include "weir/runtime/graph.h"

namespace weir::detail {

class Recovery;

/// One run of a graph: its threads, and how it ends.
class Execution final : public Activity, public JobContext {
 public:
  /// `order` has the checked graph's nodes, producers first.
  Execution(std::vector<Node*> order, RunOptions options);
  ~Execution();

  /// Works out the regions and opens the state directory, or throws why not.
  void prepareRecovery();
  /// Null if the job saves no state.
  Recovery* recovery() const { return recovery_.get(); }

  /// Returns when every thread has ended and every operator is closed.
  void run();

  /// What `run` does before and after its first lane runs, for a host that steps that lane itself.
  void start();
  void finish();

  /// Marks the job as stopping and wakes its threads. Each stops at its next call into the runtime.
  void stopNow();
  /// Likewise, but after a last cut if there is a state directory.
  void stopAtCut();
  bool stopAsked() const { return stopAsked_.load(std::memory_order_relaxed); }
  /// `stopAtCut` the first time, if `atCut`. A job that does stop lets its operators wake what they
  /// have blocked.
  void stop(bool atCut);
  /// The stop that follows is no success.
  void noteCancelled() { cancelled_ = true; }
  /// Ends the job as if all were done.
  void halt();
  bool stopping() const { return stopping_.load(std::memory_order_relaxed); }
  bool hasFailed() override {
    const std::lock_guard lock(mutex_);
    return failure_ != nullptr;
  }
  bool hasStateDirectory() const override { return !options_.stateDirectory.empty(); }
  void awaitStop();
  /// Waits until the node has room or the job stops. `noteRoom` has it look again.
  void awaitRoom(const Node& node);
  void noteRoom();

  bool mayDropState(const std::string& name) const {
    return std::ranges::find(options_.mayDropState, name) != options_.mayDropState.end();
  }
  bool untilCaughtUp() const { return options_.untilCaughtUp; }
  /// Whether a job that runs until then has no source left that could read more.
  bool caughtUp() const;
  /// Whether a source has caught up, and so the job must not pass for finished.
  bool leavesStreamsOpen() const;
  void wakeLanes();

  /// Whether any operator has `OrderedInputs`.
  bool ordersInputs() const { return ordersInputs_; }
  Pauses& pauses() { return pauses_; }

  InputKind inputKind() const override;
  bool keepsState() const override {
    return !options_.stateDirectory.empty() && !options_.stateIsTemporary;
  }
  bool resumed() const override;

  /// Runs an operator's code. If that throws, notes the failure, stops the job and returns false.
  template <class Action>
  bool attempt(const std::string& operatorName, const Action& action) {
    try {
      action();
      return true;
    } catch (const Stopped&) {
      return false;
    } catch (...) {
      fail(operatorName, std::current_exception());
    }
    return false;
  }

  /// Stops the job. The first failure is what `conclude` throws.
  void fail(std::exception_ptr error);
  void fail(const std::string& operatorName, std::exception_ptr cause) {
    fail(std::make_exception_ptr(OperatorError(operatorName, std::move(cause))));
  }

  /// If `error` is that failure, puts a better account of it in its place.
  void amendFailure(const std::exception_ptr& error, std::exception_ptr better);

  /// Starts a thread that keeps the job alive.
  void spawn(std::function<void()> body);
  void begin() override { ++active_; }
  void end() override;
  bool aloneActive() const { return active_ == 1; }

  void warn(const std::string& message) override;

  /// Whether the calling thread is a lane's; or any that the job runs on, and may unwind.
  bool isLane() const;
  bool ownsThisThread();

  Lane& firstLane() { return lanes_.front(); }
  /// Whether all operators run on the first lane, and none has threads.
  bool hasOneThread() const;

  /// For such a job, from its lane: the state of all its operators.
  std::vector<OperatorState> checkpoint();
  void reset(const std::vector<OperatorState>& states);

  /// After `run`. Adds the warnings and how the job ended, or throws what made it fail.
  void conclude(Report& report);

  /// From any thread. It has each lane inspect its operators, but does not wait long for one.
  void describe(JobStatus& status);

  Clock& clock() const { return *clock_; }
  Workers& workers() { return *workers_; }
  std::size_t threads() const { return options_.threads; }
  /// How many tuples are collected before they are sent: few enough for the nearest cache, or
  /// enough to share between threads.
  std::size_t batchSize() const {
    if (options_.batchSize != 0) return options_.batchSize;
    return options_.threads == 1 ? 1024 : 4096;
  }
  /// The most tuples that are passed on whole.
  std::size_t batchSizeMax() const {
    return options_.batchSize != 0 ? options_.batchSize : SIZE_MAX;
  }

 private:
  JobResource& resourceOf(std::type_index type,
                          const std::function<std::unique_ptr<JobResource>()>& make) override;
  void assignLanes();
  void launch(std::function<void()> body);
  void runToEnd(const std::function<void()>& body);
  void joinThreads();
  void shutDownOperators();
  void checkInputs();
  void concludeResources();

  const std::vector<Node*> order_;
  const RunOptions options_;
  SystemClock systemClock_;
  Clock* clock_;
  std::optional<Workers> workers_;
  std::deque<Lane> lanes_;
  std::unique_ptr<Recovery> recovery_;
  Pauses pauses_;
  bool ordersInputs_ = false;

  std::atomic<std::size_t> active_ = 0;
  std::atomic<bool> stopping_ = false, stopAsked_ = false, ready_ = false, cancelled_ = false;
  std::once_flag shutdown_;

  std::mutex mutex_;
  std::condition_variable stopped_;
  std::vector<std::thread> threads_;
  /// Of those that are in `runToEnd`.
  std::vector<std::thread::id> running_;
  std::exception_ptr failure_;
  bool stoppedEarly_ = false, cutShort_ = false;
  /// Those that have yet to do as `describe` asked.
  std::set<const Lane*> inspecting_;

  std::mutex sharing_;
  std::map<std::type_index, std::unique_ptr<JobResource>> resources_;

  /// Held while `onWarning` runs, and by nothing that it may call.
  std::mutex telling_;
  Warnings warnings_;
};

}  // namespace weir::detail
