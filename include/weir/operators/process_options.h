#pragma once

#include <optional>

#include "weir/core/time.h"

namespace weir {

/// How a keyed process takes its tuples, and how long it keeps a key.
struct ProcessOptions {
  /// Takes each tuple as it comes, late or not. Otherwise a tuple waits until the watermark has
  /// reached it, so that a key sees its tuples and timers in order of event time.
  bool arrivalOrder = false;
  /// Forgets a key that has had no tuple for this long, and has no timer left. It is measured in
  /// event time if the input has that, and otherwise on the clock.
  std::optional<Duration> expiry;
};

namespace detail {

/// Throws `UsageError` unless it is positive.
void checkExpiry(Duration expiry);

}  // namespace detail
}  // namespace weir
