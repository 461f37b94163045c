#include "weir/window/policy/detail/usage_guard.h"

#include <utility>

#include "weir/core/error.h"
#include "weir/window/policy/window_events.h"

namespace weir::detail::policy {

UsageGuard::UsageGuard(std::string description, Traits traits, bool evictsPartitions)
    : description_(std::move(description)), traits_(traits) {
  if (traits.hasPanes && evictsPartitions)
    refuse("cannot evict partitions: they go with their pane");
}

void UsageGuard::refuse(const std::string& reason) const {
  throw UsageError("the window (" + description_ + ") " + reason);
}

void UsageGuard::checkInsert(std::optional<Timestamp> eventTime, Timestamp now) const {
  if (traits_.usesClock && now == minTime) {
    refuse("needs the time: call advanceClock before the first tuple");
  }
  if (!traits_.hasPanes) return;
  if (!eventTime) refuse("needs each tuple's event time: call insertAt");
  if (*eventTime == minTime || *eventTime == maxTime) {
    throw DataError("a tuple's event time cannot be minTime or maxTime");
  }
}

void UsageGuard::checkPunctuation() const {
  if (!traits_.takesPunctuation) refuse("takes no markers or watermarks");
}

void UsageGuard::checkLookup() const {
  if (traits_.hasPanes) refuse("has a partition in each pane: call forEachPartition");
}

void UsageGuard::checkSummarizer(bool empty) const {
  if (!traits_.tumbles) refuse("cannot have a summarizer: only a tumbling window can");
  if (!empty) refuse("has tuples already: register the summarizer first");
}

void throwSummarizerUnsavable() {
  throw UsageError("the summarizer cannot be saved: override onCheckpointEvent and onResetEvent");
}

void throwNoSuchSummarizer() { throw UsageError("the partition has no summarizer of that type"); }

}  // namespace weir::detail::policy
