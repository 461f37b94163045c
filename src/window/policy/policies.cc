#include "weir/window/policy/policies.h"

#include "weir/core/error.h"
#include "window/checks.h"

namespace weir {

Count::Count(std::int64_t count) : tuples(detail::checkedNotNegative("a window's count", count)) {}

Time::Time(Duration length) : period(detail::checkedPositive("a window's time", length)) {}

TimeInterval timeInterval(Duration intervalDuration, const TimeIntervalOptions& options) {
  const Duration size = detail::checkedPositive("intervalDuration", intervalDuration);
  const Duration period = options.creationPeriod == Duration{}
                              ? size
                              : detail::checkedPositive("creationPeriod", options.creationPeriod);
  const Duration offset =
      detail::checkedNotNegative("intervalOffset", options.intervalOffset) % period;
  const Duration discardAge = detail::checkedNotNegative("discardAge", options.discardAge);
  return {sliding(size, period, offset), discardAge,
          "timeInterval(" + toString(size) + "), creationPeriod(" + toString(period) +
              "), intervalOffset(" + toString(offset) + "), discardAge(" + toString(discardAge) +
              ")"};
}

PartitionEviction partitionCount(std::int64_t partitions) {
  return {.partitionsMax = detail::checkedNotNegative("partitionCount", partitions)};
}

PartitionEviction tupleCount(std::int64_t tuples) {
  return {.tuplesMax = detail::checkedNotNegative("tupleCount", tuples)};
}

PartitionEviction partitionAge(Duration age) {
  return {.ageMax = detail::checkedNotNegative("partitionAge", age)};
}

}  // namespace weir
