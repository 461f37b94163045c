#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "weir/core/detail/slots.h"

namespace weir::detail {

struct LogEntry {
  std::size_t slot;
  std::uint64_t birth;
};

using Log = std::vector<LogEntry, TableAllocator<LogEntry>>;

void sortByBirth(Log& log);
std::size_t countBefore(const Log& log, std::uint64_t birth);

/// A table that only grows, and is then emptied whole, in the order in which its keys came. That
/// order is kept in a log, which is far cheaper than sorting the results.
template <class Key, class Value>
class OrderedTable {
  using Storage = Slots<Key, Value, Probing::Grouped>;

 public:
  using Slot = typename Storage::Slot;

  std::size_t size() const { return log_.size() - drained_; }
  std::size_t bytes() const { return slots_.bytes(); }

  /// When it grows, it takes longer steps towards this many keys.
  void expect(std::size_t keys) { expected_ = keys; }

  using Hint = typename Storage::Hint;
  Hint hint(const auto& key, std::uint64_t hash) const { return slots_.hint(key, hash); }

  /// The key's value. A new key gets `Value{}`, and `birth` is noted for it.
  template <class Probe>
  [[gnu::always_inline]] Value& at(const Probe& key, std::uint64_t hash, std::uint64_t birth) {
    auto& slot = slots_.find(key, hash);
    if (slot.used()) [[likely]] {
      return slot.value;
    }
    return add(slot, key, hash, birth);
  }

  // A table may instead be *numbered*: its owner gives each key a slot of its own, and calls only
  // these three to add one.

  /// Makes room for the numbers below `count`.
  void makeRoom(std::size_t count) {
    if (count > slots_.capacity()) widen(count);
  }
  /// If it is `used`, it has that key's value.
  Slot& numbered(std::uint32_t number) const { return slots_[number]; }
  /// Unless it is there.
  Value& addNumbered(std::uint32_t number, const auto& key, std::uint64_t birth) {
    const std::size_t index = slots_.hasOwnSlot(key) ? slots_.capacity() : number;
    Slot& slot = slots_[index];
    if (!slot.used()) {
      slots_.claim(slot, key, 0);
      log_.push_back({index, birth});
    }
    return slot.value;
  }

  /// Calls `visit(key, value, birth)` for each key, oldest first, and empties the table. It keeps
  /// its memory.
  template <class Visit>
  void drain(const Visit& visit) {
    drainBefore(UINT64_MAX, visit);
    log_.clear();
    drained_ = 0;
  }

  /// Does a part of `drain`, for the keys born before `birth`. No key may be added until the rest
  /// has been done.
  template <class Visit>
  void drainBefore(std::uint64_t birth, const Visit& visit) {
    const std::size_t count = log_.size(),
                      first = std::exchange(drained_, countBefore(log_, birth));
    // With this padding, no look ahead needs a check.
    log_.resize(count + ahead);
    for (const LogEntry *entry = log_.data() + first, *end = log_.data() + drained_; entry != end;
         ++entry) {
      __builtin_prefetch(&slots_[entry[ahead].slot], 1, 2);
      Slot& slot = slots_[entry->slot];
      visit(slots_.keyOf(slot), slot.value, entry->birth);
      slots_.vacate(slot);
    }
    log_.resize(count);
  }

  /// Of the key that follows the next `count` to be drained. `UINT64_MAX` if there is none.
  std::uint64_t birthAfter(std::size_t count) const {
    return count < size() ? log_[drained_ + count].birth : UINT64_MAX;
  }

  /// Like `drain`, but leaves the table as it is.
  template <class Visit>
  void forEach(const Visit& visit) {
    for (std::size_t i = 0; i < log_.size(); ++i) {
      if (i + ahead < log_.size()) __builtin_prefetch(&slots_[log_[i + ahead].slot]);
      const LogEntry& entry = log_[i];
      visit(slots_.keyOf(slots_[entry.slot]), slots_[entry.slot].value, entry.birth);
    }
  }

  /// After keys have been added out of order.
  void sort() { sortByBirth(log_); }

 private:
  static constexpr std::size_t ahead = 48;

  template <class Probe>
  [[gnu::noinline]] Value& add(Slot& empty, const Probe& key, std::uint64_t hash,
                               std::uint64_t birth) {
    Slot* slot = &empty;
    if (log_.size() >= limit_) [[unlikely]] {
      grow();
      slot = &slots_.find(key, hash);
    }
    slots_.claim(*slot, key, hash);
    log_.push_back({slots_.indexOf(*slot), birth});
    return slot->value;
  }

  [[gnu::noinline]] void widen(std::size_t count) {
    Storage larger(std::bit_ceil(count));
    for (LogEntry& entry : log_) {
      Slot& slot = slots_[entry.slot];
      if (entry.slot == slots_.capacity()) entry.slot = larger.capacity();
      larger[entry.slot] = std::move(slot);
    }
    slots_ = std::move(larger);
  }

  [[gnu::noinline]] void grow() {
    // Slots move in their own order, which reads and writes memory front to back. Each leaves its
    // new place in its old tag, for the log.
    const std::size_t capacity = slots_.capacity();
    Storage larger(std::clamp(std::bit_ceil(2 * expected_), 2 * capacity, 8 * capacity));
    for (std::size_t i = 0; i <= slots_.capacity(); ++i) {
      if (slots_[i].used()) slots_[i].tag = larger.indexOf(larger.adopt(slots_, slots_[i]));
    }
    for (LogEntry& entry : log_) entry.slot = slots_[entry.slot].tag;
    slots_ = std::move(larger);
    limit_ = slots_.limit();
    log_.reserve(limit_ + ahead);
  }

  Storage slots_;
  std::size_t limit_ = slots_.limit(), expected_ = 0, drained_ = 0;
  Log log_;
};

}  // namespace weir::detail
