#pragma once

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

/// Of two runs, each in order of birth, the first of `size`.
void mergeByBirth(std::vector<LogEntry>& log, std::size_t size);

/// A table that only grows, and is then emptied whole, in the order in which its keys came. That
/// order is kept in a log, which is far cheaper than sorting the results.
template <class Key, class Value>
class OrderedTable {
 public:
  std::size_t size() const { return log_.size(); }
  std::size_t bytes() const { return slots_.bytes(); }
  void prefetch(std::uint64_t hash) const { slots_.prefetch(hash); }

  /// The key's value. A new key gets `Value{}`, and `birth` is noted for it.
  template <class Probe>
  [[gnu::always_inline]] Value& at(const Probe& key, std::uint64_t hash, std::uint64_t birth) {
    auto& slot = slots_.find(key, hash);
    if (slot.used()) [[likely]] {
      return slot.value;
    }
    return add(slot, key, hash, birth);
  }

  /// Calls `visit(key, value, birth)` for each key, oldest first, and empties the table, which
  /// keeps its memory.
  template <class Visit>
  void drain(Visit&& visit) {
    const std::size_t count = log_.size();
    for (std::size_t i = 0; i < count; ++i) {
      if (i + ahead < count) __builtin_prefetch(&slots_[log_[i + ahead].slot], 1);
      auto& slot = slots_[log_[i].slot];
      visit(slots_.keyOf(slot), slot.value, log_[i].birth);
      slots_.vacate(slot);
    }
    log_.clear();
  }

  /// Like `drain`, but leaves the table as it is.
  template <class Visit>
  void forEach(const Visit& visit) const {
    for (std::size_t i = 0; i < log_.size(); ++i) {
      if (i + ahead < log_.size()) __builtin_prefetch(&slots_[log_[i + ahead].slot]);
      const LogEntry& entry = log_[i];
      visit(slots_.keyOf(slots_[entry.slot]), std::as_const(slots_[entry.slot].value), entry.birth);
    }
  }

  /// After keys have been added in two runs, each in order of birth, the first of `size`.
  void mergeRuns(std::size_t size) { mergeByBirth(log_, size); }

 private:
  static constexpr std::size_t ahead = 16;

  using Slot = typename Slots<Key, Value>::Slot;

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

  [[gnu::noinline]] void grow() {
    // Slots move in their own order, which reads and writes memory front to back. Each leaves its
    // new place in its old tag, for the log.
    Slots<Key, Value> larger(slots_.capacity() * 2);
    for (std::size_t i = 0; i <= slots_.capacity(); ++i) {
      if (slots_[i].used()) slots_[i].tag = larger.indexOf(larger.adopt(slots_, slots_[i]));
    }
    for (LogEntry& entry : log_) entry.slot = slots_[entry.slot].tag;
    slots_ = std::move(larger);
    limit_ = slots_.limit();
  }

  Slots<Key, Value> slots_;
  std::size_t limit_ = slots_.limit();
  std::vector<LogEntry> log_;
};

}  // namespace weir::detail
