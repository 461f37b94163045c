#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include "weir/core/key.h"

namespace weir::detail {

/// Memory aligned to a cache line; on huge pages if it is large.
void* allocateTable(std::size_t bytes);
void freeTable(void* memory, std::size_t bytes);

template <class T>
struct TableAllocator {
  using value_type = T;
  static T* allocate(std::size_t count) {
    return static_cast<T*>(allocateTable(count * sizeof(T)));
  }
  static void deallocate(T* memory, std::size_t count) { freeTable(memory, count * sizeof(T)); }
  bool operator==(const TableAllocator&) const = default;
};

/// Two ways to spare a lookup a mispredicted branch.
enum class Probing : std::uint8_t {
  /// So many slots are empty that most keys are in their first. It suits single lookups.
  Sparse,
  /// A search starts at a group of slots, which share a cache line and are compared all at once. It
  /// suits a large table that is searched by `Hint`s.
  Grouped,
};

/// An open-addressing array with keys and values inline: the storage under every keyed table.
/// An empty slot holds `Value{}`. The owner decides when to grow, as growing moves every slot.
template <class Key, class Value, Probing P>
class Slots {
  // A word key is its own tag, scrambled so that the one key that looks like an empty slot is not
  // a common one. That key has a slot to itself, after the others.
  static constexpr bool wordKey = WordKey<Key>;
  static constexpr std::uint64_t scramble = 0xB7E151628AED2A6B;

 public:
  struct Slot {
    std::uint64_t tag = 0;
    [[no_unique_address]] std::conditional_t<wordKey, NoKey, Key> key{};
    Value value{};

    bool used() const { return tag != 0; }
  };

 private:
  static constexpr std::size_t group = P == Probing::Sparse ? 1 : sizeof(Slot) <= 32 ? 4 : 2;

 public:
  /// The first half of a lookup, which reads no slot. It is void once the slots have grown.
  struct Hint {
    Slot* home;
    std::uint64_t tag;

    // g++ drops a call to a function that only prefetches, unless it is inlined first.
    [[gnu::always_inline]] void prefetch() const {
      __builtin_prefetch(home, 1, 2);
      if constexpr (group * sizeof(Slot) > 64) __builtin_prefetch(&home[group - 1].value, 1);
    }

    /// Where a search goes on if the group is full.
    [[gnu::always_inline]] void prefetchOverflow() const {
      __builtin_prefetch(home + home[group - 1].used() * group, 1);
    }

    /// The slot of the group that has the tag, or else its first.
    [[gnu::always_inline]] Slot& likeliest() const {
      std::size_t at = home[1].tag == tag;
      if constexpr (group == 4)
        at |= (home[2].tag == tag) * 2U | (-unsigned{home[3].tag == tag} & 3U);
      return home[at];
    }

    /// False also for a few keys that are there, which `find` finds.
    [[gnu::always_inline]] bool confirms(const Slot& slot, const auto& key) const {
      return ((slot.tag == tag) & (tag != 0)) && holds(slot, key);
    }
  };

  explicit Slots(std::size_t capacity = 8)
      : slots_(static_cast<Slot*>(allocateTable((capacity + 1) * sizeof(Slot))), {capacity + 1}),
        mask_(capacity - 1),
        shift_(std::countl_zero(capacity - 1)) {
    std::uninitialized_value_construct_n(slots_.get(), capacity + 1);
  }

  std::size_t capacity() const { return mask_ + 1; }
  std::size_t bytes() const { return capacity() * sizeof(Slot); }

  /// How many keys fit before it should grow. In a large table, memory traffic matters more than a
  /// second probe.
  std::size_t limit() const {
    if (P == Probing::Grouped || capacity() < 64 || bytes() > (1 << 20)) return capacity() / 2;
    return bytes() <= (256 << 10) ? capacity() / 8 + 16 : capacity() / 4;
  }

  Slot& operator[](std::size_t index) const { return slots_.get()[index]; }
  std::size_t indexOf(const Slot& slot) const { return &slot - slots_.get(); }

  template <class Probe>
  Hint hint(const Probe& key, std::uint64_t hash) const {
    return {&(*this)[homeOf(hash)], tagOf(key, hash)};
  }

  /// The key's slot, or the empty one where it belongs.
  template <class Probe>
  [[gnu::always_inline]] Slot& find(const Probe& key, std::uint64_t hash) const {
    const std::uint64_t tag = tagOf(key, hash);
    if (wordKey && tag == 0) [[unlikely]] {
      return (*this)[capacity()];
    }
    std::size_t at = homeOf(hash);
    if constexpr (group > 1) at += countOthers(&(*this)[at], tag);
    for (;; at = (at + 1) & mask_) {
      Slot& slot = (*this)[at];
      if (slot.tag == tag && holds(slot, key)) [[likely]] {
        return slot;
      }
      if (!slot.used()) return slot;
    }
  }

  static bool hasOwnSlot(const auto& key) { return wordKey && tagOf(key, 0) == 0; }

  /// Gives the empty slot that `find` returned to the key.
  template <class Probe>
  void claim(Slot& slot, const Probe& key, std::uint64_t hash) {
    if constexpr (!wordKey) slot.key = key;
    const std::uint64_t tag = tagOf(key, hash);
    slot.tag = tag + (tag == 0);
  }

  decltype(auto) keyOf(const Slot& slot) const {
    if constexpr (wordKey) {
      return static_cast<Key>(indexOf(slot) == capacity() ? scramble : slot.tag ^ scramble);
    } else {
      return (slot.key);
    }
  }

  /// Calls `visit(key, value)` in hash order, which must not reach a result.
  template <class Visit>
  void forEach(const Visit& visit) const {
    for (std::size_t i = 0; i <= capacity(); ++i) {
      if ((*this)[i].used()) visit(keyOf((*this)[i]), (*this)[i].value);
    }
  }

  /// Moves a used slot of `other` here.
  Slot& adopt(const Slots& other, Slot& slot) {
    Slot& place = find(other.keyOf(slot), other.hashOf(slot));
    place = std::move(slot);
    return place;
  }

  /// Empties a slot and may hide others behind it: only for emptying them all.
  static void vacate(Slot& slot) {
    slot.tag = 0;
    slot.value = Value{};
  }

  /// Empties a slot, and moves later ones back so that each can still be found.
  void erase(Slot& slot) {
    std::size_t hole = indexOf(slot);
    if (hole != capacity()) {
      for (std::size_t at = (hole + 1) & mask_; (*this)[at].used(); at = (at + 1) & mask_) {
        const std::size_t home = homeOf(hashOf((*this)[at]));
        if (((at - home) & mask_) < ((at - hole) & mask_)) continue;
        (*this)[hole] = std::move((*this)[at]);
        hole = at;
      }
    }
    vacate((*this)[hole]);
  }

 private:
  struct Free {
    std::size_t count = 0;
    void operator()(Slot* slots) const {
      std::destroy_n(slots, count);
      freeTable(slots, count * sizeof(Slot));
    }
  };

  std::size_t homeOf(std::uint64_t hash) const { return hash >> shift_ & ~(group - 1); }

  /// How many of a group's slots, short of the last, a search for `tag` may pass over.
  static std::size_t countOthers(const Slot* home, std::uint64_t tag) {
    std::size_t count = 0, passing = 1;
    for (std::size_t i = 0; i + 1 < group; ++i) {
      passing &= (home[i].tag != tag) & home[i].used();
      count += passing;
    }
    return count;
  }

  template <class Probe>
  static std::uint64_t tagOf(const Probe& key, std::uint64_t hash) {
    if constexpr (wordKey) {
      return static_cast<std::uint64_t>(key) ^ scramble;
    } else {
      return hash | 1;
    }
  }

  template <class Probe>
  static bool holds(const Slot& slot, const Probe& key) {
    if constexpr (wordKey) {
      return true;
    } else {
      return sameKey(slot.key, key);
    }
  }

  std::uint64_t hashOf(const Slot& slot) const {
    if constexpr (wordKey) {
      return hashKey(keyOf(slot));
    } else {
      return slot.tag;
    }
  }

  std::unique_ptr<Slot, Free> slots_;
  std::size_t mask_;
  int shift_;
};

}  // namespace weir::detail
