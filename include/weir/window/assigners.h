#pragma once

// The ways to put a tuple into event-time windows. Those with fixed bounds are in time_windows.h.

#include <functional>
#include <string>
#include <type_traits>
#include <utility>

#include "weir/core/time.h"
#include "weir/window/time_windows.h"

namespace weir {

namespace detail {

void checkGap(Duration gap);
[[noreturn]] void throwBadGap(Duration gap);

}  // namespace detail

/// Windows that grow: a tuple's own is [time, time + gap), and it merges with every open window of
/// its key that it overlaps or touches.
template <class Gap>
struct Sessions {
  Gap gap;

  template <class T>
  Window windowOf(const T& tuple, Timestamp time) const {
    if constexpr (std::is_same_v<Gap, Duration>) {
      return {time, saturatingAdd(time, gap)};
    } else {
      const Duration own = std::invoke(gap, tuple);
      if (own <= Duration{}) detail::throwBadGap(own);
      return {time, saturatingAdd(time, own)};
    }
  }

  std::string describe() const {
    if constexpr (std::is_same_v<Gap, Duration>) {
      return "sessions with a gap of " + toString(gap);
    } else {
      return "sessions with each tuple's own gap";
    }
  }
};

/// `gap` is a positive duration, or a selector that gives each tuple's.
template <class Gap>
auto sessions(Gap gap) {
  if constexpr (std::is_convertible_v<Gap, Duration>) {
    detail::checkGap(gap);
    return Sessions<Duration>{gap};
  } else {
    return Sessions<Gap>{std::move(gap)};
  }
}

/// What `globalWindow` returns.
struct GlobalWindow {
  static constexpr Window bounds{minTime, maxTime};
  static std::string describe() { return "a global window"; }
};

/// One window a key, for all time. Without a trigger it fires at the end of the stream.
inline GlobalWindow globalWindow() { return {}; }

}  // namespace weir
