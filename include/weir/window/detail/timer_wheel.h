#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "weir/core/time.h"

namespace weir::detail {

/// A priority queue for timers, which mostly lie ahead and come due in rising order. An entry waits
/// unsorted in a slot chosen by the highest digit in which its `time` differs from the wheel's, and
/// moves to a finer slot as its time nears. Only entries that are due are sorted, by their `<`,
/// which must compare `time` first.
template <class Entry>
class TimerWheel {
 public:
  void push(Entry entry) {
    if (entry.time > now_) return file(std::move(entry));
    overdue_.push_back(std::move(entry));
    std::push_heap(overdue_.begin(), overdue_.end(), later);
  }

  /// No entry is earlier than this. `maxTime` if there is none.
  Timestamp earliest() const {
    const Entry* entry = nextDue();
    return entry != nullptr ? entry->time : earliestFiled_;
  }

  /// The least entry, if its time is at or before `limit`. It stays until `pop`.
  const Entry* peek(Timestamp limit) {
    return peek(limit, [](std::vector<Entry>&) {});
  }

  /// Also calls `review(entries)` on each slot that comes near, which may drop entries or put them
  /// off. That is the cheap moment to find out that a timer has moved: many at once, and unsorted.
  template <class Review>
  const Entry* peek(Timestamp limit, const Review& review) {
    while (due_.empty() && overdue_.empty() && earliestFiled_ <= limit && filed_ > 0) turn(review);
    const Entry* entry = nextDue();
    return entry != nullptr && entry->time <= limit ? entry : nullptr;
  }

  Entry pop() {
    const bool wasOverdue = due_.empty() || nextDue() != &due_.back();
    std::vector<Entry>& from = wasOverdue ? overdue_ : due_;
    if (wasOverdue) std::pop_heap(overdue_.begin(), overdue_.end(), later);
    Entry entry = std::move(from.back());
    from.pop_back();
    return entry;
  }

 private:
  static constexpr int digitBits = 6;
  static constexpr std::size_t slotsPerLevel = 1 << digitBits;
  static constexpr std::size_t levels = (64 + digitBits - 1) / digitBits;

  /// A slot with more is taken to be far off still.
  static constexpr std::size_t nearEntriesMax = 4096;

  struct Slot {
    std::vector<Entry> entries;
    Timestamp earliest = maxTime;
  };

  static constexpr auto later = [](const Entry& a, const Entry& b) { return b < a; };

  /// Unsigned, and in the order of the times.
  static std::uint64_t bitsOf(Timestamp time) {
    return static_cast<std::uint64_t>(time.time_since_epoch().count()) ^ std::uint64_t{1} << 63;
  }

  const Entry* nextDue() const {
    if (overdue_.empty()) return due_.empty() ? nullptr : &due_.back();
    return due_.empty() || overdue_.front() < due_.back() ? &overdue_.front() : &due_.back();
  }

  void file(Entry&& entry) {
    if (slots_.empty()) slots_.resize(levels * slotsPerLevel);
    const std::uint64_t bits = bitsOf(entry.time);
    const int level = (63 - std::countl_zero(bits ^ bitsOf(now_))) / digitBits;
    const std::size_t digit = (bits >> (level * digitBits)) % slotsPerLevel;
    Slot& slot = slots_[level * slotsPerLevel + digit];
    occupied_[level] |= std::uint64_t{1} << digit;
    slot.earliest = std::min(slot.earliest, entry.time);
    earliestFiled_ = std::min(earliestFiled_, entry.time);
    slot.entries.push_back(std::move(entry));
    ++filed_;
  }

  /// The index of the slot that holds the earliest filed entry.
  std::size_t firstSlot() const {
    std::size_t level = 0;
    while (occupied_[level] == 0) ++level;
    return level * slotsPerLevel + std::countr_zero(occupied_[level]);
  }

  /// Moves the wheel to its earliest entry.
  template <class Review>
  void turn(const Review& review) {
    const std::size_t index = firstSlot();
    Slot& slot = slots_[index];
    occupied_[index / slotsPerLevel] &= occupied_[index / slotsPerLevel] - 1;
    now_ = std::exchange(slot.earliest, maxTime);
    filed_ -= slot.entries.size();
    if (slot.entries.size() <= nearEntriesMax) review(slot.entries);
    for (Entry& entry : slot.entries) {
      if (entry.time == now_) {
        due_.push_back(std::move(entry));
      } else {
        file(std::move(entry));
      }
    }
    slot.entries.clear();
    // Every slot has its turn at being the fullest, and must not keep that much memory.
    if (slot.entries.capacity() > 1024) slot.entries = std::vector<Entry>();
    std::sort(due_.begin(), due_.end(), later);
    earliestFiled_ = filed_ == 0 ? maxTime : slots_[firstSlot()].earliest;
  }

  Timestamp now_ = minTime, earliestFiled_ = maxTime;
  std::vector<Slot> slots_;
  std::array<std::uint64_t, levels> occupied_{};
  std::size_t filed_ = 0;
  /// Entries at `now_`, sorted, and a heap of those pushed when their time had already come.
  std::vector<Entry> due_, overdue_;
};

}  // namespace weir::detail
