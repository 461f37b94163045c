#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <mutex>
#include <utility>

#include "io/live/alarm.h"
#include "io/live/codec.h"
#include "io/live/outlet.h"

namespace weir::detail {

/// Unwinds `LiveReading::read` for good, in a job that runs until it has caught up.
struct CaughtUp {};

/// A live input as straight-line code, which waits with no permit and submits with one. A reset or
/// a stop rings the alarm, and so unwinds `read`. After a reset it is called again.
class LiveReading : public LiveInput {
 public:
  void run() final;
  void interrupt() final;

 protected:
  /// As the start of an operator-driven region, it cuts once it has sent `cutAfter` tuples.
  explicit LiveReading(const Ports& ports, std::int64_t cutAfter = 1)
      : owner(ports.op), outlet(ports), cutAfter_(cutAfter) {}

  virtual void read() = 0;

  /// No cut or reset falls within `step`, which gives the outlet tuples and changes the state.
  void commit(const std::function<void()>& step);

  /// Returns once the state is durable, if there is a region.
  void awaitCut();

  /// Sends a stream's records until it ends, and calls `note` in each step.
  void pass(RecordStream& records, const std::function<void()>& note);

  OperatorContext& owner;
  Outlet outlet;
  Alarm alarm;

 private:
  std::int64_t cutAfter_, sinceCut_ = 0;
  std::atomic<bool> stopped_ = false;
};

/// One that saves where it is.
template <class State>
class ResumingReading : public LiveReading {
 public:
  void checkpoint(Checkpoint& checkpoint) override { checkpoint << state(); }
  void reset(Checkpoint& checkpoint) final { restart(load(checkpoint)); }
  void resetToInitialState() final { restart({}); }

 protected:
  using LiveReading::LiveReading;

  /// For one that also reads an earlier release's state.
  virtual State load(Checkpoint& checkpoint) const { return checkpoint.take<State>(); }

  State state() const {
    const std::lock_guard lock(mutex_);
    return state_;
  }

  /// Within `commit`. The lock is for an operator that is saved outside a region, with no permits.
  void update(const std::function<void(State&)>& change) {
    const std::lock_guard lock(mutex_);
    change(state_);
  }

 private:
  void restart(State restored) {
    update([&](State& own) { own = std::move(restored); });
    alarm.ring();
  }

  mutable std::mutex mutex_;
  State state_{};
};

}  // namespace weir::detail
