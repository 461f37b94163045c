#pragma once

// What describes a policy window, for a pipeline and for a `PolicyWindow` alike.
// A negative count, threshold or age, or a period that is not positive, is a `UsageError`.

#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>

#include "weir/core/fields.h"
#include "weir/core/time.h"
#include "weir/window/detail/distance.h"
#include "weir/window/time_windows.h"

namespace weir {

/// A number of a partition's tuples. A window of 0 holds nothing, and a trigger of 0 never fires.
struct Count {
  explicit Count(std::int64_t count);
  std::size_t tuples;
};

/// A distance in an attribute: an integer, a float, a time or a duration. One tuple *exceeds*
/// another when its attribute is greater by more than `threshold`. A NaN does neither.
template <class Selector, class Threshold>
struct Delta {
  Delta(Selector attribute, Threshold distance)
      : selector(std::move(attribute)), threshold(distance) {
    detail::checkThreshold(threshold >= Threshold{});
  }
  Selector selector;
  Threshold threshold;
};

/// A length of wall-clock time.
struct Time {
  explicit Time(Duration length);
  Duration period;
};

/// From one window marker to the next. For tumbling windows only.
struct Punct {};

/// What a sliding window can evict by, and trigger by.
template <class P>
concept SlidingPolicy =
    std::is_same_v<P, Count> || std::is_same_v<P, Time> || detail::isInstance<P, Delta>;

/// What `tumbling` makes of a policy.
template <class Policy>
struct Tumbling {
  Policy policy;
};

/// What `sliding` makes of two policies.
template <class EvictionPolicy, class TriggerPolicy>
struct Sliding {
  EvictionPolicy eviction;
  TriggerPolicy trigger;
};

/// A window that fills up, and is then flushed whole.
template <class Policy>
  requires SlidingPolicy<Policy> || std::is_same_v<Policy, Punct>
Tumbling<Policy> tumbling(Policy policy) {
  return {std::move(policy)};
}

/// A window that tuples leave one by one, as `eviction` says, and that fires when `trigger` says.
template <SlidingPolicy EvictionPolicy, SlidingPolicy TriggerPolicy = Count>
Sliding<EvictionPolicy, TriggerPolicy> sliding(EvictionPolicy eviction,
                                               TriggerPolicy trigger = Count(1)) {
  return {std::move(eviction), std::move(trigger)};
}

/// For `timeInterval`.
struct TimeIntervalOptions {
  /// From one pane's start to the next. Zero stands for the panes' own duration.
  Duration creationPeriod{};
  /// A pane starts this long after the Unix epoch.
  Duration intervalOffset{};
  /// How far behind the watermark a tuple may be, and how long a pane outlives its end.
  Duration discardAge{};
};

/// What `timeInterval` returns.
struct TimeInterval {
  TimeWindows panes;
  Duration discardAge;
  std::string description;
};

/// SPL's event-time window: panes that fire when the watermark passes their end, and again at the
/// next watermark after each late tuple.
TimeInterval timeInterval(Duration intervalDuration, const TimeIntervalOptions& options = {});

/// What `tumbling` and `sliding` make of policies, or what `timeInterval` returns.
template <class W>
concept PolicyWindows = detail::isInstance<W, Tumbling> || detail::isInstance<W, Sliding> ||
                        std::is_same_v<W, TimeInterval>;

/// When whole partitions are dropped, least recently written first. By default, never.
struct PartitionEviction {
  std::size_t partitionsMax = SIZE_MAX;
  std::size_t tuplesMax = SIZE_MAX;
  Duration ageMax = Duration::max();

  bool operator==(const PartitionEviction&) const = default;
};

/// Keeps at most this many partitions.
PartitionEviction partitionCount(std::int64_t partitions);

/// Keeps at most this many tuples in all partitions together.
PartitionEviction tupleCount(std::int64_t tuples);

/// Drops a partition that has had no tuple for longer than `age`, in whole seconds of the wall
/// clock. It has no timer: ages are checked at each tuple, window marker and tick.
PartitionEviction partitionAge(Duration age);

/// A partition that is up for eviction, when the choice is left to the window's owner.
template <class Key>
struct EvictionCandidate {
  const Key& key;
  /// How many tuples it has.
  std::size_t size = 0;
  /// Set it to choose the partition.
  bool evict = false;
};

}  // namespace weir
