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

  /// The entry that is likely to come after `count` more, for prefetching. It may be null.
  const Entry* ahead(std::size_t count) const {
    return count < due_.size() ? &due_[due_.size() - 1 - count] : nullptr;
  }

  Entry pop() {
    const bool wasOverdue = due_.empty() || nextDue() != &due_.back();
    std::vector<Entry>& from = wasOverdue ? overdue_ : due_;
    if (wasOverdue) std::pop_heap(overdue_.begin(), overdue_.end(), later);
    Entry entry = std::move(from.back());
    from.pop_back();
    return entry;
  }

  /// In no order.
  void forEach(const auto& visit) const {
    for (const Slot& slot : slots_) {
      for (const Page& page : slot.full) std::ranges::for_each(page, visit);
      std::ranges::for_each(slot.entries, visit);
    }
    std::ranges::for_each(due_, visit);
    std::ranges::for_each(overdue_, visit);
  }

 private:
  static constexpr int digitBits = 8;
  static constexpr std::size_t slotsPerLevel = 1 << digitBits;
  static constexpr std::size_t levels = 64 / digitBits;

  /// A slot with more is taken to be far off still.
  static constexpr std::size_t nearEntriesMax = 4096;

  /// Every slot has its turn at being the fullest, so they pass their memory on, in pages.
  using Page = std::vector<Entry>;
  static constexpr std::size_t pageEntries = 128;

  struct Slot {
    Page entries;
    std::vector<Page> full;
    Timestamp earliest = maxTime;
  };

  static constexpr auto later = [](const Entry& a, const Entry& b) { return b < a; };

  /// Unsigned, and in the order of the times.
  static std::uint64_t bitsOf(Timestamp time) {
    return static_cast<std::uint64_t>(time.time_since_epoch().count()) ^ std::uint64_t{1} << 63;
  }

  /// Unlike `std::min`, without a branch.
  static Timestamp earlier(Timestamp a, Timestamp b) { return b < a ? b : a; }

  const Entry* nextDue() const {
    if (overdue_.empty()) return due_.empty() ? nullptr : &due_.back();
    return due_.empty() || overdue_.front() < due_.back() ? &overdue_.front() : &due_.back();
  }

  [[gnu::always_inline]] void file(Entry&& entry) {
    if (slots_.empty()) slots_.resize(levels * slotsPerLevel);
    const std::uint64_t bits = bitsOf(entry.time);
    const int level = (63 - std::countl_zero(bits ^ bitsOf(now_))) / digitBits;
    const std::size_t digit = (bits >> (level * digitBits)) % slotsPerLevel;
    const std::size_t index = level * slotsPerLevel + digit;
    Slot& slot = slots_[index];
    occupied_[index / 64] |= std::uint64_t{1} << index % 64;
    slot.earliest = earlier(slot.earliest, entry.time);
    earliestFiled_ = earlier(earliestFiled_, entry.time);
    slot.entries.push_back(std::move(entry));
    if (slot.entries.size() == pageEntries) [[unlikely]] {
      turnPage(slot);
    }
    ++filed_;
  }

  [[gnu::noinline]] void turnPage(Slot& slot) {
    if (sparePages_.empty()) sparePages_.emplace_back().reserve(pageEntries);
    slot.full.push_back(std::exchange(slot.entries, std::move(sparePages_.back())));
    sparePages_.pop_back();
  }

  /// The index of the slot that holds the earliest filed entry.
  std::size_t firstSlot() const {
    std::size_t word = 0;
    while (occupied_[word] == 0) ++word;
    return word * 64 + std::countr_zero(occupied_[word]);
  }

  /// Moves the wheel to its earliest entry.
  template <class Review>
  void turn(const Review& review) {
    const std::size_t index = firstSlot();
    Slot& slot = slots_[index];
    occupied_[index / 64] &= occupied_[index / 64] - 1;
    now_ = std::exchange(slot.earliest, maxTime);
    const std::size_t count = slot.full.size() * pageEntries + slot.entries.size();
    filed_ -= count;
    const auto empty = [&](Page& page) {
      if (count <= nearEntriesMax) review(page);
      for (Entry& entry : page) {
        if (entry.time == now_) {
          due_.push_back(std::move(entry));
        } else {
          file(std::move(entry));
        }
      }
      page.clear();
    };
    for (Page& page : slot.full) {
      empty(page);
      sparePages_.push_back(std::move(page));
    }
    slot.full.clear();
    empty(slot.entries);
    std::sort(due_.begin(), due_.end(), later);
    earliestFiled_ = filed_ == 0 ? maxTime : slots_[firstSlot()].earliest;
  }

  Timestamp now_ = minTime, earliestFiled_ = maxTime;
  std::vector<Slot> slots_;
  std::vector<Page> sparePages_;
  /// A bit for each slot.
  std::array<std::uint64_t, levels * slotsPerLevel / 64> occupied_{};
  std::size_t filed_ = 0;
  /// Entries at `now_`, sorted, and a heap of those pushed when their time had already come.
  std::vector<Entry> due_, overdue_;
};

}  // namespace weir::detail
