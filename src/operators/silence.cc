#include "weir/operators/detail/silence.h"

#include <algorithm>

namespace weir::detail {

void Silence::noteUnconfirmed(Timestamp time) {
  unconfirmed_ = saturatingAdd(time, -options_.lag - tick);
}

Silence::Verdict Silence::judge(Timestamp now, Timestamp watermark) const {
  using namespace std::chrono_literals;
  if (watermark == minTime) watermark = unconfirmed_;
  const Duration length = now - since_;
  const auto exceeds = [&](std::optional<Duration> limit) { return limit && length >= *limit; };
  if (exceeds(options_.advanceAfter) && watermark != minTime) {
    return {.watermark = saturatingAdd(watermark, length), .lookAgain = now + 100ms};
  }
  // A reset forgets that a stream is idle, so that is said again every second.
  Verdict verdict{.idle = exceeds(options_.idleTimeout), .lookAgain = now + 1s};
  for (const std::optional<Duration> limit : {options_.idleTimeout, options_.advanceAfter}) {
    if (limit && !exceeds(limit))
      verdict.lookAgain = std::min(verdict.lookAgain, saturatingAdd(since_, *limit));
  }
  return verdict;
}

}  // namespace weir::detail
