#include "weir/operators/pacing.h"

namespace weir::detail {

Pacer throttlePacer(double rate, Duration period) {
  if (!(rate > 0)) throw UsageError("a throttle's rate must be more than 0");
  if (period < Duration{}) throw UsageError("a throttle's period cannot be negative");
  const double interval = 1e9 / rate;
  const Duration tenTuples(static_cast<std::int64_t>(std::min(10 * interval, 1e18)));
  return {interval, period > Duration{} ? period : tenTuples};
}

/// Enough for a few milliseconds: a tuple that waits longer only grows stale.
std::size_t throttleCapacity(double rate) {
  return static_cast<std::size_t>(std::clamp(rate * 0.005, 1.0, 16384.0));
}

}  // namespace weir::detail
