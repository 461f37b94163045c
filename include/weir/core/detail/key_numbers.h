#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "weir/core/detail/key_index.h"

namespace weir::detail {

/// Remembers a number for most of the words that it is given. It never probes, so it may be very
/// sparse and its hash may be weak: a word whose place is taken is merely not remembered.
class WordCache {
 public:
  struct Slot {
    /// In an empty slot, a word whose place is elsewhere.
    std::uint64_t word = 0;
    std::uint32_t number = 0;
  };

  struct View {
    const Slot* slots;
    std::size_t mask;

    std::size_t placeOf(std::uint64_t word) const { return word * 0xD6E8FEB86659FD93 >> 49 & mask; }
  };

  /// Past this many words it misses too often to be of use.
  static constexpr std::size_t wordsMax = 8192;

  WordCache();

  /// Until the next `offer`.
  View view() const { return {slots_.data(), slots_.size() - 1}; }

  /// Numbers rise from 1.
  void offer(std::uint64_t word, std::uint32_t number);

 private:
  void resize(std::size_t size);

  std::vector<Slot, TableAllocator<Slot>> slots_;
};

/// Numbers keys from 1 in the order in which they come, so that their state can lie in arrays.
template <class Key>
class KeyNumbers {
 public:
  std::size_t size() const { return numbers_.size(); }

  template <class Probe>
  [[gnu::noinline]] std::uint32_t numberOf(const Probe& key) {
    std::uint32_t& number = numbers_.at(key);
    if (number != 0) return number;
    number = static_cast<std::uint32_t>(size());
    if (std::uint64_t word = 0; size() <= WordCache::wordsMax && asWord(key, word))
      cache_.offer(word, number);
    return number;
  }

  /// Stores the number of `keyOf(tuple)` for each tuple.
  template <class T, class KeyOf>
  [[gnu::noinline]] void numberEach(std::span<const T> tuples, const KeyOf& keyOf,
                                    std::uint32_t* numbers) {
    if (!cached || size() > WordCache::wordsMax) return numberByTable(tuples, keyOf, numbers);
    WordCache::View cache = cache_.view();
    for (const T& tuple : tuples) {
      const auto& key = std::invoke(keyOf, tuple);
      std::uint64_t word = 0;
      const bool fits = asWord(key, word);
      const auto& slot = cache.slots[cache.placeOf(word)];
      std::uint32_t number = slot.number;
      if (!fits || slot.word != word) [[unlikely]] {
        number = lookUp(key);
        cache = cache_.view();
      }
      *numbers++ = number;
    }
  }

 private:
  static constexpr bool cached = WordKey<Key> || Text<Key>;

  /// False if no word stands for the key alone.
  template <class Probe>
  static bool asWord([[maybe_unused]] const Probe& key, [[maybe_unused]] std::uint64_t& word) {
    if constexpr (WordKey<Key>) {
      word = static_cast<std::uint64_t>(key);  // NOLINT(bugprone-signed-char-misuse)
    } else if constexpr (Text<Key>) {
      if (std::string_view(key).size() > shortTextMax) return false;
      word = packShortText(key);
    }
    return cached;
  }

  std::uint32_t lookUp(const auto& key) {
    const std::uint32_t* number = numbers_.lookUp(key);
    return number != nullptr ? *number : numberOf(key);
  }

  template <class T, class KeyOf>
  void numberByTable(std::span<const T> tuples, const KeyOf& keyOf, std::uint32_t* numbers) {
    for (const T& tuple : tuples) *numbers++ = lookUp(std::invoke(keyOf, tuple));
  }

  KeyIndex<Key, std::uint32_t> numbers_;
  WordCache cache_;
};

}  // namespace weir::detail
