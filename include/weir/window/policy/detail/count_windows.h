#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <utility>

#include "weir/core/key_table.h"
#include "weir/window/aggregate.h"
#include "weir/window/policy/detail/key_for.h"
#include "weir/window/policy/policies.h"

namespace weir::detail::policy {

/// The fast path for the commonest sliding window: eviction and trigger both by a count,
/// a `Summary` over a `RingFold`, and partitions that stay. It takes a batch at a time, and a
/// partition's policies come down to one countdown. That is twice as fast as the `Engine`.
template <class T, class KeyOf, class Summary>
class CountWindows {
 public:
  using Key = KeyFrom<KeyOf, T>;

  CountWindows(KeyOf keyOf, const Sliding<weir::Count, weir::Count>& window, Summary summary,
               bool incompleteWindows)
      : keyOf_(std::move(keyOf)),
        summary_(std::move(summary)),
        length_(window.eviction.tuples),
        step_(window.trigger.tuples),
        firstDue_(length_ == 0 || step_ == 0 ? UINT64_MAX
                  : incompleteWindows        ? step_
                                             : (length_ + step_ - 1) / step_ * step_) {}

  /// Calls `write(number, key, value)` for each result, and notes the index of the tuple that
  /// caused it in an array with room for one a tuple. Returns how many.
  std::size_t insert(std::span<const T> tuples, const auto& write, std::size_t* causes) {
    // Lookups have a loop of their own, in which none waits for the stores of the tuple before.
    constexpr std::size_t stride = 256;
    Partition* found[stride];
    const Arrival first = std::exchange(arrival_, arrival_ + tuples.size());
    const std::uint64_t step = step_;
    std::size_t count = 0;
    for (std::size_t begin = 0; begin < tuples.size(); begin += stride) {
      const std::size_t end = std::min(begin + stride, tuples.size());
      for (std::size_t i = begin; i < end; ++i) found[i - begin] = open(keyFor(keyOf_, tuples[i]));
      for (std::size_t i = begin; i < end; ++i) {
        Partition& partition = *found[i - begin];
        const bool fires = ++partition.seen == partition.due;
        summary_.fold.add(partition.folded, tuples[i], first + i);
        if (!fires) continue;
        write(count, partition.key, summary_.resultAt(partition.folded, tuples[i]));
        causes[count++] = i;
        partition.due += step;
      }
    }
    return count;
  }

  /// How many tuples in the windows no result has covered.
  std::size_t uncovered() const {
    std::size_t tuples = 0;
    for (const Partition& each : partitions_) {
      tuples += std::min(length_, each.seen - (each.due == firstDue_ ? 0 : each.due - step_));
    }
    return tuples;
  }

  std::size_t size() const { return partitions_.size(); }
  void clear() { adopt({}, 0); }

  void save(Checkpoint& checkpoint) const { detail::save(checkpoint, partitions_, arrival_); }

  void load(Checkpoint& checkpoint) {
    std::deque<Partition> partitions;
    Arrival arrival = 0;
    detail::load(checkpoint, partitions, arrival);
    adopt(std::move(partitions), arrival);
  }

 private:
  struct Partition {
    /// How many tuples it has had, and at which number its next result is due.
    std::uint64_t seen = 0, due = 0;
    Key key{};
    typename Summary::Folded folded{};
    friend WEIR_FIELDS(Partition, seen, due, key, folded);
  };

  Partition* open(const Key& key) {
    Partition* const* found = index_.find(key);
    return found != nullptr ? *found : add(key);
  }

  [[gnu::noinline]] Partition* add(const Key& key) {
    return index_[key] = &partitions_.emplace_back(Partition{.due = firstDue_, .key = key});
  }

  void adopt(std::deque<Partition> partitions, Arrival arrival) {
    partitions_ = std::move(partitions);
    arrival_ = arrival;
    index_ = {};
    for (Partition& partition : partitions_) index_[partition.key] = &partition;
  }

  KeyOf keyOf_;
  Summary summary_;
  std::uint64_t length_, step_, firstDue_;
  std::deque<Partition> partitions_;
  KeyTable<Key, Partition*> index_;
  Arrival arrival_ = 0;
};

}  // namespace weir::detail::policy
