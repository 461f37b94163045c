#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "state/timers.h"
#include "weir/core/detail/slots.h"
#include "weir/state/packed_key.h"
#include "weir/state/state_type.h"

namespace weir::detail {

/// Names a key's entry for as long as that exists.
using EntryId = std::uint32_t;

/// The part of an entry that precedes the key's state.
struct KeyEntry {
  static constexpr std::uint64_t unborn = UINT64_MAX;

  PackedKey key;
  /// The number of the tuple that made it. It orders timers that tie, and is `unborn` while the
  /// entry is spare.
  std::uint64_t birth = unborn;
  KeyTimers timers;
};

/// A hash table from a key to its entry and state, which never move.
class KeyEntries {
 public:
  explicit KeyEntries(const StateType& type);
  KeyEntries(const KeyEntries&) = delete;
  KeyEntries& operator=(const KeyEntries&) = delete;
  ~KeyEntries();

  std::size_t size() const { return idsUsed_ - spare_.size(); }
  /// Every id is below this.
  EntryId idLimit() const { return idsUsed_; }

  KeyEntry& operator[](EntryId id) const { return *reinterpret_cast<KeyEntry*>(placeOf(id)); }
  void* stateOf(KeyEntry& entry) const { return reinterpret_cast<char*>(&entry) + stateOffset_; }

  /// Whether the entries are too many to stay in the cache.
  bool areMany() const { return size() * stride_ > cachedBytesMax; }

  // Work on a key misses the cache three times. Each of these spares it one miss, if it is called
  // well ahead of the next.
  void prefetchSlot(std::uint64_t hash) const { prefetchBytes(&slots_[homeOf(hash)], 1); }
  void prefetchEntry(EntryId id) const {
    prefetchBytes(placeOf(id), std::min(stride_, 4 * cacheLineBytes));
  }
  void prefetchState(EntryId id) const {
    KeyEntry& entry = (*this)[id];
    if (type_.prefetch != nullptr && entry.birth != KeyEntry::unborn)
      type_.prefetch(stateOf(entry));
  }

  /// What `findOrAdd` is likely to find, without a look at any entry.
  std::optional<EntryId> guess(std::uint64_t hash) const {
    const Slot slot = slots_[probe(hash, [](EntryId) { return true; })];
    return slot.isUsed() ? std::optional(slot.id()) : std::nullopt;
  }

  /// Adds the key, with its initial state and this `birth`, if it is absent.
  EntryId findOrAdd(const PackedKey& key, std::uint64_t hash, std::uint64_t birth) {
    const std::size_t at = probe(hash, [&](EntryId id) { return (*this)[id].key == key; });
    return slots_[at].isUsed() ? slots_[at].id() : add(at, key, hash, birth);
  }

  void erase(EntryId id);
  void resetState(KeyEntry& entry) const;

 private:
  static constexpr std::size_t cachedBytesMax = 128 << 10;

  struct Slot {
    /// The high half of the hash, which also says where the slot belongs.
    std::uint32_t tag = 0;
    std::uint32_t idPlusOne = 0;

    bool isUsed() const { return idPlusOne != 0; }
    EntryId id() const { return idPlusOne - 1; }
    std::uint64_t hash() const { return std::uint64_t{tag} << 32; }
  };

  /// Each page holds twice as many entries as the one before.
  static constexpr int firstPageBits = 4;
  static constexpr std::size_t entriesIn(std::size_t page) {
    return std::size_t{1} << (page + firstPageBits);
  }

  char* placeOf(EntryId id) const {
    const std::size_t number = id + entriesIn(0);
    const std::size_t page = std::bit_width(number) - 1 - firstPageBits;
    return pages_[page] + (number - entriesIn(page)) * stride_;
  }

  std::size_t homeOf(std::uint64_t hash) const { return hash >> shift_; }
  std::size_t after(std::size_t at) const { return (at + 1) & (slots_.size() - 1); }

  /// The first slot that is empty, or has the hash's tag and an entry that `matches`.
  std::size_t probe(std::uint64_t hash, const auto& matches) const {
    std::size_t at = homeOf(hash);
    while (slots_[at].isUsed() && !(slots_[at].tag == hash >> 32 && matches(slots_[at].id())))
      at = after(at);
    return at;
  }

  EntryId add(std::size_t at, const PackedKey& key, std::uint64_t hash, std::uint64_t birth);
  EntryId newId();
  void grow();
  void release(KeyEntry& entry) const;

  const StateType& type_;
  std::size_t stateOffset_, stride_;
  std::vector<char*> pages_;
  EntryId idsUsed_ = 0;
  std::vector<EntryId> spare_;

  /// At most half are used.
  std::vector<Slot, TableAllocator<Slot>> slots_;
  int shift_ = 64 - firstPageBits;
};

}  // namespace weir::detail
