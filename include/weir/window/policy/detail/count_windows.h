#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "weir/core/detail/key_numbers.h"
#include "weir/window/aggregate.h"
#include "weir/window/detail/key_of.h"
#include "weir/window/policy/policies.h"

namespace weir::detail::policy {

/// Reads the policies' state of one partition of an `Engine` that slides by counts, and returns how
/// many tuples have come since its trigger fired.
std::size_t takeTriggerCount(Checkpoint& checkpoint);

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
        firstDue_(step_ == 0          ? UINT64_MAX
                  : incompleteWindows ? step_
                  : length_ == 0      ? UINT64_MAX
                                      : (length_ + step_ - 1) / step_ * step_) {}

  /// Calls `write(number, key, value)` for each result, and notes the index of the tuple that
  /// caused it in an array with room for one a tuple. Returns how many.
  std::size_t insert(std::span<const T> tuples, const auto& write, std::size_t* causes) {
    // Lookups have a loop of their own, in which none waits for the stores of the tuple before.
    constexpr std::size_t stride = 512;
    std::array<std::uint32_t, stride> numbers;
    std::size_t count = 0;
    for (std::size_t begin = 0; begin < tuples.size(); begin += stride) {
      const auto some = tuples.subspan(begin, std::min(stride, tuples.size() - begin));
      numbers_.numberEach(some, keyOf_, numbers.data());
      for (std::size_t i = 0; partitions_.size() < numbers_.size(); ++i) {
        if (numbers[i] > partitions_.size())
          partitions_.push_back({.due = firstDue_, .key = Key(std::invoke(keyOf_, some[i]))});
      }
      count =
          slide(tuples.data(), begin, begin + some.size(), numbers.data(), write, causes, count);
    }
    arrival_ += tuples.size();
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

  /// If so, what `insert` writes only stands for a firing.
  bool holdsNothing() const { return length_ == 0; }
  const KeyOf& keyOf() const { return keyOf_; }
  std::size_t size() const { return partitions_.size(); }
  void clear() { adopt({}, 0); }

  void save(Checkpoint& checkpoint) const { detail::save(checkpoint, partitions_, arrival_); }

  void load(Checkpoint& checkpoint) {
    expectKeys(checkpoint, spellSaved<Key>);
    std::vector<Partition> partitions;
    Arrival arrival = 0;
    if (checkpoint.nextIs<Arrival>()) {
      checkpoint >> arrival;
      partitions = loadFromEngine(checkpoint);
    } else {
      detail::load(checkpoint, partitions, arrival);
    }
    for (const Partition& partition : partitions) {
      checkLoaded(summary_.fold.holds(partition.folded, length_));
    }
    adopt(std::move(partitions), arrival);
  }

 private:
  struct Partition {
    /// How many tuples it has had, and at which number its next result is due.
    std::uint64_t seen = 0, due = 0;
    Key key{};
    typename Summary::Folded folded{};
    /// Before this place in the ring, every tuple has a result and needs no counting.
    std::size_t steadyEnd = 0;
    friend WEIR_FIELDS(Partition, seen, due, key, folded);
  };

  /// Reads what the sliding `Engine` saves of the same windows, with an `AggregateStorage`.
  [[gnu::cold]] std::vector<Partition> loadFromEngine(Checkpoint& checkpoint) const {
    checkpoint.take<Timestamp>();
    checkpoint.take<std::uint64_t>();
    std::vector<Partition> partitions;
    for (auto left = checkpoint.take<std::size_t>(); left > 0; --left) {
      Partition& partition = partitions.emplace_back();
      EngineContents contents;
      std::size_t size = 0;
      detail::load(checkpoint, partition.key, size);
      const std::size_t sinceTrigger = takeTriggerCount(checkpoint);
      detail::load(checkpoint, contents);
      partition.folded = std::move(contents.summary.folded);
      partition.due = firstDue_;
      partition.seen = size;
      if (firstDue_ == UINT64_MAX) continue;
      // Any count of tuples will do that is as far from a result as the true one.
      partition.seen += (sinceTrigger + step_ - size % step_) % step_;
      if (contents.firings > 0 && partition.seen < firstDue_) partition.seen += step_;
      partition.due = std::max(firstDue_, (partition.seen / step_ + 1) * step_);
    }
    return partitions;
  }

  struct EngineContents {
    std::size_t fresh = 0;
    std::int64_t firings = 0;
    typename Summary::State summary{};
    friend WEIR_FIELDS(EngineContents, fresh, firings, summary);
  };

  template <class Write>
  [[gnu::noinline]] std::size_t slide(const T* tuples, std::size_t begin, std::size_t end,
                                      const std::uint32_t* numbers, const Write write,
                                      std::size_t* causes, std::size_t count) {
    Partition* const partitions = partitions_.data();
    const Arrival first = arrival_;
    for (std::size_t i = begin; i < end; ++i) {
      Partition& partition = partitions[*numbers++ - std::size_t{1}];
      if (partition.folded.next < partition.steadyEnd) [[likely]] {
        const auto total = summary_.fold.addWithin(partition.folded, tuples[i], first + i);
        write(count, partition.key, summary_.resultAt(total, tuples[i]));
      } else if (addWithCare(partition, tuples[i], first + i)) {
        write(count, partition.key,
              summary_.resultAt(summary_.fold.total(partition.folded), tuples[i]));
      } else {
        continue;
      }
      causes[count++] = i;
    }
    return count;
  }

  /// True if a result is due.
  bool addWithCare(Partition& partition, const T& tuple, Arrival arrival) const {
    summary_.fold.add(partition.folded, tuple, arrival);
    if (++partition.seen != partition.due) return false;
    partition.due += step_;
    if (step_ == 1) partition.steadyEnd = partition.folded.ring.size() - 1;
    return true;
  }

  void adopt(std::vector<Partition> partitions, Arrival arrival) {
    partitions_ = std::move(partitions);
    arrival_ = arrival;
    numbers_ = {};
    for (const Partition& partition : partitions_) numbers_.numberOf(partition.key);
    checkLoaded(numbers_.size() == partitions_.size());
  }

  KeyOf keyOf_;
  Summary summary_;
  std::uint64_t length_, step_, firstDue_;
  std::vector<Partition> partitions_;
  KeyNumbers<Key> numbers_;
  Arrival arrival_ = 0;
};

}  // namespace weir::detail::policy
