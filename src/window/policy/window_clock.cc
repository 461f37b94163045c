#include "weir/window/policy/detail/window_clock.h"

#include <cstdint>

namespace weir::detail::policy {

void WindowClock::alignTo(Timestamp phase) {
  if (period_ == Duration{} || phase == minTime) return;
  phase_ = phase;
  if (now_ == minTime) return;
  const __int128_t elapsed =
      __int128_t{now_.time_since_epoch().count()} - phase.time_since_epoch().count();
  const Duration sinceTick(static_cast<std::int64_t>(elapsed % period_.count()));
  nextTick_ = saturatingAdd(now_, sinceTick < Duration{} ? -sinceTick : period_ - sinceTick);
}

}  // namespace weir::detail::policy
