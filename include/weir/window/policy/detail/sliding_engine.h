#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <type_traits>
#include <utility>

#include "weir/window/policy/detail/eviction_rules.h"
#include "weir/window/policy/detail/partitions.h"
#include "weir/window/policy/detail/trigger_rules.h"
#include "weir/window/policy/detail/window_clock.h"

namespace weir::detail::policy {

template <class EvictionPolicy, class TriggerPolicy, class Storage>
class Engine<Sliding<EvictionPolicy, TriggerPolicy>, Storage> {
  using T = typename Storage::Tuple;
  using Key = typename Storage::Key;
  using Evicts = EvictionRule<T, EvictionPolicy>;
  using Triggers = TriggerRule<T, TriggerPolicy>;
  static constexpr bool expires = std::is_same_v<EvictionPolicy, Time>;

 public:
  static constexpr bool hasTimer = expires || std::is_same_v<TriggerPolicy, Time>;

  Engine(const Sliding<EvictionPolicy, TriggerPolicy>& window, const PartitionEviction& limits,
         Storage& storage)
      : storage_(storage),
        evicts_(window.eviction),
        triggers_(window.trigger),
        partitions_(storage, limits),
        clock_(triggers_.period()) {}

  void insert(const T& tuple, const Key& key) {
    partitions_.evictAged(now(), unscheduler());
    const auto partition = partitions_.open(key);
    State& state = partition->state;
    if (triggers_.firesBefore(state.trigger, tuple)) trigger(*partition);
    if (evicts_.admit(state.eviction, tuple, Room{*this, *partition})) store(partition, tuple);
    if (!partitions_.touch(partition, now(), unscheduler())) return;
    if (!state.full && evicts_.fills(partition->size)) markFull(*partition);
    if (triggers_.firesAfter(state.trigger)) trigger(*partition);
  }

  void advanceClock(Timestamp time) {
    clock_.start(time);
    // A tuple is still there at its last instant, for a tick too.
    do {
      while (clock_.takeTick(std::min(time, nextExpiry()))) triggerAll();
    } while (expireBefore(time));
    clock_.moveTo(time);
  }

  Timestamp now() const { return clock_.now(); }

  Timestamp nextTimer() const {
    return std::min(clock_.nextTick(), saturatingAdd(nextExpiry(), tick));
  }

  auto* find(const Key& key) { return partitions_.find(key); }

  void forEach(const auto& visit) {
    for (Partition& partition : partitions_) visit(partition.place());
  }

  void clear() {
    partitions_.clear();
    schedule_.clear();
  }

  void save(Checkpoint& checkpoint) const {
    checkpoint << clock_.nextTick() << births_;
    partitions_.save(checkpoint);
  }

  void load(Checkpoint& checkpoint) {
    const auto phase = checkpoint.take<Timestamp>();
    const auto births = checkpoint.take<std::uint64_t>();
    partitions_.load(checkpoint, [](const Partition& partition) {
      return Evicts::knows(partition.state.eviction, partition.size) &&
             (!expires || partition.dormant || partition.size > 0);
    });
    clock_.alignTo(phase);
    births_ = births;
    schedule_.clear();
    if constexpr (expires) {
      for (auto each = partitions_.begin(); each != partitions_.end(); ++each) schedule(each);
    }
  }

 private:
  struct State {
    typename Triggers::State trigger{};
    bool full = false;
    typename Evicts::State eviction{};
    /// Orders the partitions whose tuples expire at one instant.
    std::uint64_t birth = 0;
    friend WEIR_FIELDS(State, trigger, full, eviction, birth);
  };
  using Table = Partitions<Storage, State>;
  using Partition = typename Table::Partition;
  using Ref = typename Table::Ref;
  using Due = std::pair<Timestamp, std::uint64_t>;

  /// A partition as the eviction rule sees it.
  struct Room {
    Engine& engine;
    Partition& partition;

    std::size_t size() const { return partition.size; }
    Timestamp now() const { return engine.now(); }
    void markFull() const { engine.markFull(partition); }
    void evict(std::size_t index) const { engine.evict(partition, index); }
  };

  void store(Ref partition, const T& tuple) {
    storage_.insert(partition->place(), tuple);
    partitions_.resize(*partition, partition->size + 1);
    if constexpr (expires) {
      if (partition->size > 1) return;
      partition->state.birth = births_++;
      schedule(partition);
    }
  }

  void evict(Partition& partition, std::size_t index) {
    storage_.evict(partition.place(), index);
    partitions_.resize(partition, partition.size - 1);
  }

  void markFull(Partition& partition) {
    if (!std::exchange(partition.state.full, true)) storage_.initialFull(partition.place());
  }

  void trigger(Partition& partition) { storage_.trigger(partition.place(), partition.state.full); }

  void triggerAll() {
    partitions_.evictAged(now(), unscheduler());
    for (Partition& partition : partitions_) trigger(partition);
    if (!partitions_.empty()) return;
    Partition standIn;
    const Partition* dormant = partitions_.find(standIn.key);
    storage_.trigger(standIn.place(), dormant != nullptr && dormant->state.full);
  }

  Timestamp nextExpiry() const {
    return schedule_.empty() ? maxTime : schedule_.begin()->first.first;
  }

  static Due dueOf(const Partition& partition) {
    return {partition.state.eviction[0], partition.state.birth};
  }

  void schedule(Ref partition) { schedule_.emplace(dueOf(*partition), partition); }

  auto unscheduler() {
    return [&]([[maybe_unused]] const auto& partition) {
      if constexpr (expires) schedule_.erase(dueOf(partition));
    };
  }

  /// Evicts one partition's tuples of the earliest instant, if that is before `time`.
  bool expireBefore(Timestamp time) {
    if (nextExpiry() >= time) return false;
    if constexpr (expires) {
      auto entry = schedule_.extract(schedule_.begin());
      const Ref partition = entry.mapped();
      Queue<Timestamp>& expiries = partition->state.eviction;
      clock_.moveTo(entry.key().first);
      while (!expiries.empty() && expiries[0] <= entry.key().first) {
        expiries.take(0);
        evict(*partition, 0);
      }
      if (expiries.empty()) {
        retire(partition);
      } else {
        entry.key() = dueOf(*partition);
        schedule_.insert(std::move(entry));
      }
    }
    return true;
  }

  /// An emptied partition leaves a trace only if its next tuple could tell that it had been there.
  void retire(Ref partition) {
    if (triggers_.remembers(partition->state.trigger) || storage_.hearsInitialFull()) {
      partition->state.eviction = {};
      partitions_.makeDormant(partition);
    } else {
      partitions_.remove(partition);
    }
  }

  Storage& storage_;
  Evicts evicts_;
  Triggers triggers_;
  Table partitions_;
  WindowClock clock_;
  /// With time eviction, each partition by the last instant of its oldest tuple.
  std::map<Due, Ref> schedule_;
  std::uint64_t births_ = 0;
};

}  // namespace weir::detail::policy
