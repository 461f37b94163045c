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

/// An open-addressing array with keys and values inline: the storage under every keyed table.
/// An empty slot holds `Value{}`. The owner decides when to grow, as growing moves every slot.
template <class Key, class Value>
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

  explicit Slots(std::size_t capacity = 8)
      : slots_(static_cast<Slot*>(allocateTable((capacity + 1) * sizeof(Slot))), {capacity + 1}),
        mask_(capacity - 1),
        shift_(std::countl_zero(capacity - 1)) {
    std::uninitialized_value_construct_n(slots_.get(), capacity + 1);
  }

  std::size_t capacity() const { return mask_ + 1; }
  std::size_t bytes() const { return capacity() * sizeof(Slot); }

  /// How many keys fit before it should grow. A sparse table seldom probes twice, which saves a
  /// mispredicted branch; in a large one, memory traffic matters more.
  std::size_t limit() const {
    if (bytes() <= (256 << 10)) return capacity() < 64 ? capacity() / 2 : capacity() / 8 + 16;
    return capacity() / (bytes() <= (1 << 20) ? 4 : 2);
  }

  Slot& operator[](std::size_t index) const { return slots_.get()[index]; }
  std::size_t indexOf(const Slot& slot) const { return &slot - slots_.get(); }

  /// Fetches the key's first slot and the start of the next, where a collision leads.
  void prefetch(std::uint64_t hash) const {
    const Slot* slot = &(*this)[hash >> shift_];
    __builtin_prefetch(slot, 1);
    __builtin_prefetch(slot + 1, 1);
  }

  /// The key's slot, or the empty one where it belongs.
  template <class Probe>
  [[gnu::always_inline]] Slot& find(const Probe& key, std::uint64_t hash) const {
    const std::uint64_t tag = tagOf(key, hash);
    if (wordKey && tag == 0) [[unlikely]] {
      return (*this)[capacity()];
    }
    for (std::size_t at = hash >> shift_;; at = (at + 1) & mask_) {
      Slot& slot = (*this)[at];
      if (slot.tag == tag && holds(slot, key)) [[likely]] {
        return slot;
      }
      if (!slot.used()) return slot;
    }
  }

  /// Gives the empty slot that `find` returned to the key.
  template <class Probe>
  void claim(Slot& slot, const Probe& key, std::uint64_t hash) {
    if constexpr (!wordKey) slot.key = key;
    const std::uint64_t tag = tagOf(key, hash);
    slot.tag = tag == 0 ? 1 : tag;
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
        const std::size_t home = hashOf((*this)[at]) >> shift_;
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
