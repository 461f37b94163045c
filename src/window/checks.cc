// The errors that the window templates throw, kept out of line.

#include "window/checks.h"
#include "core/descriptions.h"
#include "weir/core/error.h"
#include "weir/window/detail/folds.h"
#include "weir/window/event_time_window.h"

namespace weir::detail {

Duration checkedPositive(const std::string& name, Duration duration) {
  if (duration > Duration{}) return duration;
  throw UsageError(name + " must be positive, not " + toString(duration));
}

Duration checkedNotNegative(const std::string& name, Duration duration) {
  if (duration >= Duration{}) return duration;
  throw UsageError(name + " must be zero or more, not " + toString(duration));
}

std::size_t checkedNotNegative(const std::string& name, std::int64_t count) {
  if (count >= 0) return count;
  throw UsageError(name + " must be zero or more, not " + std::to_string(count));
}

void throwSumOverflow() {
  throw DataError("a sum does not fit in 64 bits: select the values as double");
}

void checkGap(Duration gap) { checkedPositive("a session's gap", gap); }

void throwBadGap(Duration gap) {
  throw DataError("a tuple's session gap must be positive, not " + toString(gap));
}

void checkThreshold(bool notNegative) {
  if (!notNegative) throw UsageError("a threshold or span must be zero or more");
}

std::size_t checkedEvictorCount(std::int64_t count) {
  return checkedNotNegative("an evictor's count", count);
}

void checkLateness(Duration lateness) { checkedNotNegative("the allowed lateness", lateness); }

void checkTriggerMerges(bool canMerge) {
  if (canMerge) return;
  throw UsageError("sessions need a trigger that can merge: override canMerge and onMerge");
}

void checkEventTime(Timestamp time) {
  if (time == minTime || time == maxTime) throw DataError("minTime and maxTime are no event times");
}

void expectWindows(Checkpoint& checkpoint, const std::string& description) {
  const auto saved = checkpoint.take<std::string>();
  if (!compareDescriptions(saved, description).isRefused) return;
  throw StateError("the checkpoint holds " + saved + ", not " + description);
}

}  // namespace weir::detail
