#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "weir/core/fields.h"
#include "weir/core/time.h"

namespace weir::detail {

/// One bit for each trigger within a composite one.
using TimerOwners = std::uint64_t;

/// The timers of one window. A time is there once, with everyone who has set it, so one owner
/// cannot delete another's.
class TimerSet {
 public:
  bool empty() const { return timers_.empty(); }
  Timestamp earliest() const { return timers_.front().time; }

  void add(Timestamp time, TimerOwners owner) {
    // Most triggers set the same time again for each tuple.
    if (!timers_.empty() && timers_.back().time == time) {
      timers_.back().owners |= owner;
    } else {
      insert(time, owner);
    }
  }

  /// Returns those of `owners` that had set it.
  TimerOwners remove(Timestamp time, TimerOwners owners);
  void clear() { timers_.clear(); }

  /// Whether the times rise, as they do unless they were loaded from a damaged checkpoint.
  bool isSound() const;

  /// Whether a time may have been added since the last call.
  bool takeNews() { return std::exchange(news_, false); }

 private:
  struct Timer {
    Timestamp time;
    TimerOwners owners = 0;
    friend WEIR_FIELDS(Timer, time, owners);
  };

  void insert(Timestamp time, TimerOwners owner);
  std::vector<Timer>::iterator firstFrom(Timestamp time);

  std::vector<Timer> timers_;
  bool news_ = false;
  friend WEIR_FIELDS(TimerSet, timers_);
};

struct WindowTimers {
  TimerSet event, processing;

  bool takeNews() { return event.takeNews() || processing.takeNews(); }
};
WEIR_FIELDS(WindowTimers, event, processing);

/// Like a vector, which for `bool` would have no span to give.
template <class State>
class StateList {
 public:
  template <class StateAt>
  std::span<const State> assign(std::size_t count, const StateAt& stateAt) {
    if (count > capacity_) states_ = std::make_unique<State[]>(capacity_ = count);
    for (std::size_t i = 0; i < count; ++i) states_[i] = stateAt(i);
    return {states_.get(), count};
  }

 private:
  std::unique_ptr<State[]> states_;
  std::size_t capacity_ = 0;
};

/// What a trigger's hook is called with, whatever its state.
struct TriggerCall {
  WindowTimers* timers;
  Timestamp watermark, now;
  /// The trigger that is being called, and those whose timer this call is for.
  TimerOwners owner = 1, due = 0;
};

}  // namespace weir::detail
