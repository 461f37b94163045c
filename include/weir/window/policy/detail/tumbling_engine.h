#pragma once

#include <type_traits>

#include "weir/window/policy/detail/partitions.h"
#include "weir/window/policy/detail/trigger_rules.h"
#include "weir/window/policy/detail/window_clock.h"

namespace weir::detail::policy {

template <class Policy, class Storage>
class Engine<Tumbling<Policy>, Storage> {
  using T = typename Storage::Tuple;
  using Key = typename Storage::Key;
  using Rule = TriggerRule<T, Policy>;

 public:
  static constexpr bool hasTimer = std::is_same_v<Policy, Time>;

  Engine(const Tumbling<Policy>& window, const PartitionEviction& limits, Storage& storage)
      : storage_(storage),
        rule_(window.policy),
        partitions_(storage, limits),
        clock_(rule_.period()) {}

  void insert(const T& tuple, const Key& key) {
    if constexpr (std::is_same_v<Policy, weir::Count>) {
      if (rule_.count == 0) return;
    }
    partitions_.evictAged(now(), forget);
    const auto partition = partitions_.open(key);
    if (rule_.firesBefore(partition->state, tuple)) {
      storage_.flush(partition->place());
      partitions_.resize(*partition, 0);
    }
    storage_.insert(partition->place(), tuple);
    partitions_.resize(*partition, partition->size + 1);
    if (partitions_.touch(partition, now(), forget) && rule_.firesAfter(partition->state)) {
      flushAndRemove(partition);
    }
  }

  void punctuate()
    requires std::is_same_v<Policy, Punct>
  {
    if (!flushAll()) storage_.emptyPunctuation();
  }

  void advanceClock(Timestamp time) {
    clock_.start(time);
    while (clock_.takeTick(time)) {
      if (flushAll()) continue;
      typename Table::Partition standIn;
      storage_.flush(standIn.place());
    }
    clock_.moveTo(time);
  }

  Timestamp now() const { return clock_.now(); }
  Timestamp nextTimer() const { return clock_.nextTick(); }

  auto* find(const Key& key) { return partitions_.find(key); }

  void forEach(const auto& visit) {
    for (auto& partition : partitions_) visit(partition.place());
  }

  void clear() { partitions_.clear(); }

  void save(Checkpoint& checkpoint) const {
    checkpoint << clock_.nextTick();
    partitions_.save(checkpoint);
  }

  void load(Checkpoint& checkpoint) {
    const auto phase = checkpoint.take<Timestamp>();
    partitions_.load(checkpoint, [](const auto& partition) { return !partition.dormant; });
    clock_.alignTo(phase);
  }

 private:
  using Table = Partitions<Storage, typename Rule::State>;

  static void forget(const typename Table::Partition& /*partition*/) {}

  void flushAndRemove(typename Table::Ref partition) {
    storage_.flush(partition->place());
    partitions_.remove(partition);
  }

  /// Returns whether there was anything to flush.
  bool flushAll() {
    partitions_.evictAged(now(), forget);
    const bool any = !partitions_.empty();
    while (!partitions_.empty()) flushAndRemove(partitions_.begin());
    return any;
  }

  Storage& storage_;
  Rule rule_;
  Table partitions_;
  WindowClock clock_;
};

}  // namespace weir::detail::policy
