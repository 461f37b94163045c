#include "weir/operators/event_time.h"

#include "weir/core/error.h"

namespace weir::detail {

void checkEventTimeOptions(const EventTimeOptions& options) {
  if (options.lag < Duration{} || options.lag == Duration::max()) {
    throw UsageError("the lag must be zero or more, and finite, not " + toString(options.lag));
  }
  if (options.idleTimeout.value_or(tick) < tick || options.advanceAfter.value_or(tick) < tick) {
    throw UsageError("idleTimeout and advanceAfter must be more than 0");
  }
}

void throwTimeOutOfRange() {
  throw DataError(
      "an event time lies outside the years 1678 to 2261: check the unit of the number that it "
      "was made from");
}

}  // namespace weir::detail
