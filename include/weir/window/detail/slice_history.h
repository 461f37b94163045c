#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "weir/core/key_table.h"
#include "weir/core/time.h"
#include "weir/window/detail/two_stacks.h"

namespace weir::detail {

/// Pairs of a key's birth and its number.
using BirthOrder = std::vector<std::pair<std::uint64_t, std::size_t>>;

/// The first `sorted` are in order already.
void sortAfter(BirthOrder& order, std::size_t sorted);

/// For an aggregate that cannot merge, whose slices are whole windows.
struct NoHistory {
  static bool empty() { return true; }
  static std::size_t keyCount() { return 0; }
  static void save(Checkpoint& checkpoint) { checkpoint << std::size_t{0}; }
  static void absorb(Checkpoint& checkpoint, KeyShare) { checkpoint.take<std::size_t>(); }
};

/// The closed slices that overlapping windows still need, by key.
template <class Key, class Aggregate>
class SliceHistory {
 public:
  using State = typename Aggregate::State;

  bool empty() const { return order_.empty(); }
  std::size_t keyCount() const { return order_.size(); }

  /// Gives the function that takes each `(key, state, birth)` of the slice that starts at `slice`.
  auto adder(const Aggregate& aggregate, Timestamp slice) {
    const bool isLatest = slice > latest_;
    latest_ = std::max(latest_, slice);
    return [&, slice, isLatest](const Key& key, State& state, std::uint64_t birth) {
      auto& slices = entryOf(key, birth).slices;
      isLatest ? slices.append(aggregate, slice, std::move(state))
               : slices.insert(aggregate, slice, std::move(state));
    };
  }

  /// Calls `emit(key, state, birth)` with each key's merged slices, in order of birth. Then drops
  /// the slices that start before `keepFrom`, and the keys left with none.
  template <class Emit>
  void fire(const Aggregate& aggregate, Timestamp keepFrom, const Emit& emit) {
    sortAfter(order_, sorted_);

    constexpr std::size_t ahead = 8;
    sorted_ = 0;
    for (std::size_t i = 0; i < order_.size(); ++i) {
      if (i + ahead < order_.size()) entries_[order_[i + ahead].second - 1].slices.prefetch();
      const auto [birth, number] = order_[i];
      Entry& entry = entries_[number - 1];
      emit(entry.key, entry.slices.total(aggregate), birth);
      entry.slices.dropBefore(aggregate, keepFrom);
      if (entry.slices.empty()) {
        numbers_.erase(entry.key);
        spare_.push_back(number);
      } else {
        order_[sorted_++] = order_[i];
      }
    }
    order_.resize(sorted_);
  }

  void save(Checkpoint& checkpoint) const {
    checkpoint << order_.size();
    for (const auto& [birth, number] : order_) {
      detail::save(checkpoint, entries_[number - 1].key, entries_[number - 1].slices, birth);
    }
  }

  void absorb(Checkpoint& checkpoint, KeyShare share) {
    for (auto left = checkpoint.take<std::size_t>(); left > 0; --left) {
      Entry entry{};
      std::uint64_t birth = 0;
      load(checkpoint, entry.key, entry.slices, birth);
      if (!share.owns(hashKey(entry.key))) continue;
      latest_ = std::max(latest_, entry.slices.last());
      entryOf(entry.key, birth).slices = std::move(entry.slices);
    }
  }

 private:
  struct Entry {
    Key key;
    TwoStacks<Timestamp, Aggregate> slices;
  };

  Entry& entryOf(const Key& key, std::uint64_t birth) {
    std::size_t& number = numbers_[key];
    if (number == 0) {
      number = newEntry(key);
      order_.emplace_back(birth, number);
    }
    return entries_[number - 1];
  }

  std::size_t newEntry(const Key& key) {
    if (spare_.empty()) {
      entries_.push_back({key, {}});
      return entries_.size();
    }
    const std::size_t number = spare_.back();
    spare_.pop_back();
    entries_[number - 1].key = key;
    return number;
  }

  /// Entries are numbered from 1.
  KeyTable<Key, std::size_t> numbers_;
  std::vector<Entry> entries_;
  std::vector<std::size_t> spare_;
  /// The live entries. The first `sorted_` are in order.
  BirthOrder order_;
  std::size_t sorted_ = 0;
  /// No key has a slice that starts later.
  Timestamp latest_ = minTime;
};

}  // namespace weir::detail
