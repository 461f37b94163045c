#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <utility>
#include <vector>

#include "weir/core/time.h"

namespace weir {

/// The source of wall-clock time. Any thread may use a clock, and it never runs backwards.
class Clock {
 public:
  virtual ~Clock() = default;
  virtual Timestamp now() const = 0;

  /// Has `wake` called whenever the clock jumps ahead, until `unwatch(watcher)`.
  virtual void watch(const void* /*watcher*/, const std::function<void()>& /*wake*/) {}
  virtual void unwatch(const void* /*watcher*/) {}
};

/// The machine's time at construction, plus the time since. Setting the date does not move it.
class SystemClock final : public Clock {
 public:
  SystemClock();
  Timestamp now() const override;

 private:
  Duration offset_;
};

/// A clock that moves only when told to, for tests.
class ManualClock final : public Clock {
 public:
  explicit ManualClock(Timestamp start = {}) : now_(start) {}

  Timestamp now() const override { return now_; }
  void watch(const void* watcher, const std::function<void()>& wake) override;
  void unwatch(const void* watcher) override;

  /// Throws `UsageError` if `time` is in the past.
  void advanceTo(Timestamp time);
  void advance(Duration by) { advanceTo(now() + by); }

 private:
  std::atomic<Timestamp> now_;
  std::mutex mutex_;
  std::vector<std::pair<const void*, std::function<void()>>> watchers_;
};

}  // namespace weir
