#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "operators/keyed/keyed_events.h"
#include "weir/operators/detail/keyed_host.h"

namespace weir::detail {

/// What the shards of one keyed process share. They only read it.
struct ProcessPlan : KeyedDefinition {
  KeyedPorts ports;
  ChangeDemand demand = ChangeDemand::Changes;
  std::optional<Duration> inputExpiry;
  /// Null unless an input has changes.
  Counter* lostRetractions = nullptr;
  bool hasEventTime = false;
  /// No more tuples with event time will come.
  bool isEnding = false;
  /// The shards are to call `onEnd`.
  bool endsKeys = false;
  /// Set while the timers follow the watermark of the input that `mayRunAhead`.
  std::optional<Timestamp> ahead;

  /// The input in hand. It has keys unless the one shard is going to sort it.
  KeyedEvents events;
  /// The operator's running time, its watermark before the input in hand, and the greatest event
  /// time so far.
  Timestamp now, watermark = minTime, greatest = minTime;

  bool expiresByEventTime() const { return hasEventTime && !expiresByClock; }
  bool sorts() const { return hasEventTime && !options.arrivalOrder; }
  /// The shards' tables, empty.
  std::vector<KeyedTable> tables() const;
};

std::unique_ptr<KeyedShard> makeProcessShard(const ProcessPlan& plan);

}  // namespace weir::detail
