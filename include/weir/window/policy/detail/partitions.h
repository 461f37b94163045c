#pragma once

#include <chrono>
#include <cstddef>
#include <iterator>
#include <list>
#include <span>
#include <utility>
#include <vector>

#include "weir/core/key_table.h"
#include "weir/window/policy/detail/engine.h"
#include "weir/window/policy/policies.h"

namespace weir::detail::policy {

/// The partitions of a tumbling or sliding window, and their eviction. They are in the order of
/// their first tuples or, if they can be evicted, of their last. `State` is what the policies note
/// about each. `forget(partition)` is called for each one that is evicted.
template <class Storage, class State>
class Partitions {
 public:
  using Key = typename Storage::Key;

  struct Partition {
    std::size_t size = 0;
    typename Storage::Contents contents{};
    State state{};
    Key key{};
    /// It has no tuples and counts for nothing, but its state must be kept for its next tuple.
    bool dormant = false;
    Timestamp lastInsert;

    PlaceIn<Storage> place() { return {key, contents, size}; }
  };
  using Ref = typename std::list<Partition>::iterator;

  Partitions(Storage& storage, const PartitionEviction& limits)
      : storage_(&storage), limits_(limits), limited_(limits != PartitionEviction{}) {}

  bool empty() const { return live_.empty(); }
  Ref begin() { return live_.begin(); }
  Ref end() { return live_.end(); }

  /// Null if there is none, not even a dormant one.
  Partition* find(const Key& key) {
    const Ref* found = index_.find(key);
    return found != nullptr ? &**found : nullptr;
  }

  Ref open(const Key& key) {
    const Ref* found = index_.find(key);
    if (found == nullptr || (*found)->dormant) [[unlikely]] {
      return found == nullptr ? add(key) : wake(*found);
    }
    return *found;
  }

  void resize(Partition& partition, std::size_t size) {
    if (limited_) tuples_ += size - partition.size;
    partition.size = size;
  }

  void remove(Ref partition) {
    resize(*partition, 0);
    index_.erase(partition->key);
    live_.erase(partition);
  }

  void makeDormant(Ref partition) {
    partition->contents = {};
    partition->dormant = true;
    dormant_.splice(dormant_.end(), live_, partition);
  }

  /// Notes that the partition has had a tuple, and applies the limits on counts. Returns whether
  /// the partition is still there.
  bool touch(Ref partition, Timestamp now, const auto& forget) {
    if (!limited_) return true;
    partition->lastInsert = now;
    live_.splice(live_.end(), live_, partition);
    if (!overLimit(live_.size(), tuples_)) return true;
    const Key key = partition->key;
    if (storage_->choosesVictims()) evict(chosen(), forget);
    evict(leastRecent(), forget);
    return index_.find(key) != nullptr;
  }

  void evictAged(Timestamp now, const auto& forget) {
    if (limited_ && limits_.ageMax != Duration::max()) evict(aged(now), forget);
  }

  void clear() { *this = Partitions(*storage_, limits_); }

  void save(Checkpoint& checkpoint) const {
    checkpoint << live_.size() + dormant_.size();
    for (const auto* list : {&live_, &dormant_}) {
      for (const Partition& each : *list) {
        detail::save(checkpoint, each.key, each.size);
        detail::save(checkpoint, each.state, each.dormant, each.lastInsert);
        storage_->save(checkpoint, each.contents);
      }
    }
  }

  /// Refuses a partition unless `isSound(partition)`.
  void load(Checkpoint& checkpoint, const auto& isSound) {
    expectKeys(checkpoint, spellSaved<Key>);
    Partitions loaded(*storage_, limits_);
    for (auto left = checkpoint.take<std::size_t>(); left > 0; --left) {
      checkLoaded(isSound(loaded.loadOne(checkpoint)));
    }
    *this = std::move(loaded);
  }

 private:
  [[gnu::noinline]] Ref add(const Key& key) {
    live_.emplace_back().key = key;
    return index_[key] = std::prev(live_.end());
  }

  [[gnu::noinline]] Ref wake(Ref partition) {
    partition->dormant = false;
    live_.splice(live_.end(), dormant_, partition);
    return partition;
  }

  const Partition& loadOne(Checkpoint& checkpoint) {
    Key key{};
    std::size_t size = 0;
    bool dormant = false;
    detail::load(checkpoint, key, size);
    const auto partition = open(key);
    resize(*partition, size);
    detail::load(checkpoint, partition->state, dormant, partition->lastInsert);
    storage_->load(checkpoint, partition->contents);
    checkLoaded(storage_->holds(partition->contents, size));
    checkLoaded(!dormant || size == 0);
    if (dormant) makeDormant(partition);
    return *partition;
  }

  bool overLimit(std::size_t partitions, std::size_t tuples) const {
    return partitions > limits_.partitionsMax || tuples > limits_.tuplesMax;
  }

  std::vector<Ref> aged(Timestamp now) {
    using std::chrono::floor, std::chrono::seconds;
    std::vector<Ref> victims;
    for (auto each = begin(); each != end(); ++each) {
      const seconds age = floor<seconds>(now) - floor<seconds>(each->lastInsert);
      if (age <= floor<seconds>(limits_.ageMax)) break;
      victims.push_back(each);
    }
    return victims;
  }

  std::vector<Ref> leastRecent() {
    std::vector<Ref> victims;
    std::size_t tuples = tuples_;
    for (auto each = begin(); overLimit(live_.size() - victims.size(), tuples); ++each) {
      tuples -= each->size;
      victims.push_back(each);
    }
    return victims;
  }

  std::vector<Ref> chosen() {
    std::vector<EvictionCandidate<Key>> candidates;
    for (const Partition& each : live_) candidates.push_back({each.key, each.size});
    storage_->chooseVictims(std::span(candidates));
    std::vector<Ref> victims;
    auto each = begin();
    for (const auto& candidate : candidates) {
      if (candidate.evict) victims.push_back(each);
      ++each;
    }
    return victims;
  }

  void evict(const std::vector<Ref>& victims, const auto& forget) {
    if (victims.empty()) return;
    std::vector<PlaceIn<Storage>> places;
    places.reserve(victims.size());
    for (const Ref& victim : victims) places.push_back(victim->place());
    storage_->evictPartitions(places);
    for (const Ref& victim : victims) {
      forget(*victim);
      remove(victim);
    }
  }

  Storage* storage_;
  PartitionEviction limits_;
  bool limited_;
  KeyTable<Key, Ref> index_;
  std::list<Partition> live_, dormant_;
  /// In all partitions. Counted only if `limited_`.
  std::size_t tuples_ = 0;
};

}  // namespace weir::detail::policy
