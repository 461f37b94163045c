#pragma once

#include <algorithm>

#include "weir/core/time.h"

namespace weir::detail::policy {

/// The wall-clock time that a window has been told, and its ticks.
class WindowClock {
 public:
  /// A period of zero has no ticks.
  explicit WindowClock(Duration period) : period_(period) {}

  /// `minTime` until it has started.
  Timestamp now() const { return now_; }
  Timestamp nextTick() const { return nextTick_; }

  /// The first call starts the ticks. If they were restored before it and some have fallen since,
  /// the latest is due.
  void start(Timestamp time) {
    if (now_ == minTime) begin(time);
  }

  void moveTo(Timestamp time) { now_ = std::max(now_, time); }

  /// Moves to the next tick, if it is at or before `limit`.
  bool takeTick(Timestamp limit) {
    if (nextTick_ > limit || nextTick_ == maxTime) return false;
    moveTo(nextTick_);
    nextTick_ = saturatingAdd(nextTick_, period_);
    return true;
  }

  /// Keeps step with the clock whose `nextTick` was `phase`, and which has the same period.
  void alignTo(Timestamp phase);

 private:
  void begin(Timestamp time);

  Duration period_;
  Timestamp now_ = minTime;
  Timestamp nextTick_ = maxTime;
};

}  // namespace weir::detail::policy
