#include "weir/window/detail/timer_set.h"

#include <algorithm>

namespace weir::detail {

std::vector<TimerSet::Timer>::iterator TimerSet::firstFrom(Timestamp time) {
  return std::partition_point(timers_.begin(), timers_.end(),
                              [&](const Timer& timer) { return timer.time < time; });
}

void TimerSet::insert(Timestamp time, TimerOwners owner) {
  auto place = firstFrom(time);
  if (place == timers_.end() || place->time != time) place = timers_.insert(place, {time});
  place->owners |= owner;
  news_ = true;
}

TimerOwners TimerSet::remove(Timestamp time, TimerOwners owners) {
  const auto place = firstFrom(time);
  if (place == timers_.end() || place->time != time) return 0;
  const TimerOwners removed = place->owners & owners;
  place->owners &= ~owners;
  if (place->owners == 0) timers_.erase(place);
  return removed;
}

bool TimerSet::isSound() const {
  const auto disordered = [](const Timer& a, const Timer& b) { return a.time >= b.time; };
  return std::adjacent_find(timers_.begin(), timers_.end(), disordered) == timers_.end();
}

}  // namespace weir::detail
