#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "weir/core/checkpoint.h"
#include "weir/runtime/operator_model.h"
#include "weir/window/aggregate.h"
#include "weir/window/policy/detail/engine.h"
#include "weir/window/policy/policies.h"

namespace weir::detail::policy {

OperatorModel aggregateModel(bool byMarkers, bool hasPanes, bool punctuate, Duration minimumGap,
                             Keying keying);

template <class Key>
struct AggregateOptions {
  bool punctuate = false;
  bool incompleteWindows = false;
  bool evictedPartitions = false;
  bool flushOnFinal = false;
  /// Sets `Firing::held`.
  bool countsAll = false;
  /// Panes hear of a watermark only if it is this far ahead of the last that they heard of.
  Duration minimumGap{};
  PartitionEviction eviction;
  std::function<void(std::span<EvictionCandidate<Key>>)> choose;
};

/// The storage of SPL's Aggregate: it has a `Summary` of each partition, and tells `out` of each
/// `result(key, value, pane, firing)`, each `endFiring()`, and the tuples that eviction makes it
/// `lose`.
template <class T, class PartitionKey, class Summary, class Out>
class AggregateStorage {
 public:
  using Tuple = T;
  using Key = PartitionKey;

  struct Contents {
    /// The newest tuples, which no result has covered. It may count some that have been evicted.
    std::size_t fresh = 0;
    /// How many results it has had.
    std::int64_t firings = 0;
    typename Summary::State summary{};
    friend WEIR_FIELDS(Contents, fresh, firings, summary);
  };
  using At = Place<Key, Contents>;

  AggregateStorage(Summary summary, AggregateOptions<Key> options, Out& out)
      : summary_(std::move(summary)), options_(std::move(options)), out_(out) {}

  const AggregateOptions<Key>& options() const { return options_; }
  static std::size_t uncovered(const At& at) { return std::min(at.contents.fresh, at.size); }

  void insert(const At& at, const T& tuple) {
    summary_.add(at.contents.summary, tuple, arrival++);
    ++at.contents.fresh;
    ++held;
  }

  void evict(const At& at, std::size_t index) {
    --held;
    if (index > 0) at.contents.fresh = uncovered(at) - (index >= at.size - uncovered(at));
    summary_.evict(at.contents.summary, index);
  }

  void flush(const At& at) const {
    fire(at);
    at.contents = {};
  }

  void trigger(const At& at, bool full) const {
    if (full || options_.incompleteWindows) fire(at);
  }

  /// An empty partition has no result, only the marker.
  void fire(const At& at) const {
    if (at.size > 0) {
      out_.result(at.key, summary_.result(at.contents.summary), at.pane, at.contents.firings++);
    }
    at.contents.fresh = 0;
    out_.endFiring();
  }

  static void close(const At& /*at*/) {}
  static void initialFull(const At& /*at*/) {}
  /// A window without keys goes on sending markers after it has emptied.
  static bool hearsInitialFull() { return std::is_same_v<Key, NoKey>; }
  void emptyPunctuation() const { out_.endFiring(); }

  bool choosesVictims() const { return options_.choose != nullptr; }
  void chooseVictims(std::span<EvictionCandidate<Key>> candidates) const {
    options_.choose(candidates);
  }

  void evictPartitions(const std::vector<At>& victims) {
    for (const At& victim : victims) {
      held -= victim.size;
      if (options_.evictedPartitions) fire(victim);
      out_.lose(uncovered(victim));
    }
  }

  static void save(Checkpoint& checkpoint, const Contents& contents) {
    detail::save(checkpoint, contents);
  }
  static void load(Checkpoint& checkpoint, Contents& contents) {
    detail::load(checkpoint, contents);
    checkLoadedCount(contents.firings);
  }
  bool holds(const Contents& contents, std::size_t size) const {
    return summary_.holds(contents.summary, size);
  }

  /// The next tuple's.
  Arrival arrival = 0;
  /// Of a sliding window, the tuples in all partitions.
  std::size_t held = 0;

 private:
  Summary summary_;
  AggregateOptions<Key> options_;
  Out& out_;
};

}  // namespace weir::detail::policy
