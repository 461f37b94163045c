#include "weir/window/policy/detail/window_clock.h"

#include <cstdint>

namespace weir::detail::policy {
namespace {

/// From the latest tick at or before `time`, if ticks fall a whole number of periods from `phase`.
Duration sinceTick(Timestamp time, Timestamp phase, Duration period) {
  const __int128_t elapsed =
      __int128_t{time.time_since_epoch().count()} - phase.time_since_epoch().count();
  const Duration rest(static_cast<std::int64_t>(elapsed % period.count()));
  return rest < Duration{} ? rest + period : rest;
}

}  // namespace

void WindowClock::begin(Timestamp time) {
  now_ = time;
  if (period_ == Duration{}) return;
  if (nextTick_ <= time) {
    now_ = nextTick_ = time - sinceTick(time, nextTick_, period_);
  } else {
    alignTo(nextTick_ == maxTime ? time : nextTick_);
  }
}

void WindowClock::alignTo(Timestamp phase) {
  if (period_ == Duration{} || phase == maxTime) return;
  nextTick_ =
      now_ == minTime ? phase : saturatingAdd(now_, period_ - sinceTick(now_, phase, period_));
}

}  // namespace weir::detail::policy
