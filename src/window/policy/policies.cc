#include "weir/window/policy/policies.h"

#include "weir/core/error.h"

namespace weir {
namespace {

std::size_t checkedCount(const std::string& name, std::int64_t count) {
  if (count >= 0) return count;
  throw UsageError(name + " must be zero or more, not " + std::to_string(count));
}

Duration notNegative(const std::string& name, Duration duration) {
  if (duration >= Duration{}) return duration;
  throw UsageError(name + " must be zero or more, not " + toString(duration));
}

Duration positive(const std::string& name, Duration duration) {
  if (duration > Duration{}) return duration;
  throw UsageError(name + " must be positive, not " + toString(duration));
}

}  // namespace

Count::Count(std::int64_t count) : tuples(checkedCount("a window's count", count)) {}

Time::Time(Duration length) : period(positive("a window's time", length)) {}

TimeInterval timeInterval(Duration intervalDuration, const TimeIntervalOptions& options) {
  const Duration size = positive("intervalDuration", intervalDuration);
  const Duration period = options.creationPeriod == Duration{}
                              ? size
                              : positive("creationPeriod", options.creationPeriod);
  const Duration offset = notNegative("intervalOffset", options.intervalOffset) % period;
  const Duration discardAge = notNegative("discardAge", options.discardAge);
  return {sliding(size, period, offset), discardAge,
          "timeInterval(" + toString(size) + "), creationPeriod(" + toString(period) +
              "), intervalOffset(" + toString(offset) + "), discardAge(" + toString(discardAge) +
              ")"};
}

PartitionEviction partitionCount(std::int64_t partitions) {
  return {.partitionsMax = checkedCount("partitionCount", partitions)};
}

PartitionEviction tupleCount(std::int64_t tuples) {
  return {.tuplesMax = checkedCount("tupleCount", tuples)};
}

PartitionEviction partitionAge(Duration age) {
  return {.ageMax = notNegative("partitionAge", age)};
}

}  // namespace weir
