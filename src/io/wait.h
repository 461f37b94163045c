#pragma once

#include <algorithm>
#include <chrono>

#include "weir/core/time.h"

namespace weir::detail {

/// A wait that is negative or not a number is none, and no wait exceeds a century.
inline Timestamp afterWait(Timestamp now, std::chrono::duration<double> wait) {
  constexpr std::chrono::duration<double> longest = std::chrono::years(100);
  if (!(wait.count() > 0)) return now;
  return now + std::chrono::duration_cast<Duration>(std::min(wait, longest));
}

}  // namespace weir::detail
