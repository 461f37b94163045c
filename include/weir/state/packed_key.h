#pragma once

// Keys as bytes, so that keyed state is compiled once for all types of key.

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>

#include "weir/core/checkpoint.h"
#include "weir/core/key.h"

namespace weir {

/// The bytes of a key, as a checkpoint would save them. It holds up to 15, and points to more.
class PackedKey {
 public:
  PackedKey() = default;

  /// More than 15 bytes must outlive it.
  explicit PackedKey(std::string_view bytes);

  /// The first `size` bytes of `word`, whose others are 0.
  PackedKey(std::uint64_t word, std::size_t size)
      : words_{word, std::uint64_t{size} << sizeShift} {}

  /// As `packKey`.
  static PackedKey ofText(std::string_view text, std::string& scratch);

  bool isInline() const { return words_[1] >> sizeShift <= inlineMax; }
  std::string_view bytes() const;

  std::uint64_t hash() const {
    if (!isInline()) return detail::hashLongText(bytes());
    return detail::hashWord(words_[0] + detail::hashWord(words_[1]));
  }

  bool operator==(const PackedKey& other) const {
    return words_[1] == other.words_[1] &&
           (words_[0] == other.words_[0] || (!isInline() && bytes() == other.bytes()));
  }

 private:
  static constexpr std::size_t inlineMax = 15, sizeShift = 56;

  /// The bytes, and their number in the last byte. Or else a pointer, and their number with the
  /// last byte set to 255.
  std::array<std::uint64_t, 2> words_{};
};

namespace detail {

/// Keys that `sameKey` finds equal give the same bytes. A type with its own `sameKey` has its own
/// overload of this, in its namespace.
template <class Key>
void appendKeyBytes(std::string& bytes, const Key& key) {
  if constexpr (std::is_floating_point_v<Key>) {
    const auto canonical = static_cast<Key>(std::bit_cast<double>(canonicalBits(key)));
    bytes.append(reinterpret_cast<const char*>(&canonical), sizeof canonical);
  } else if constexpr (SavedAsBytes<Key>) {
    bytes.append(reinterpret_cast<const char*>(&key), sizeof key);
  } else if constexpr (Text<Key>) {
    const std::string_view text = key;
    appendCount(bytes, text.size());
    bytes += text;
  } else if constexpr (Optional<Key>) {
    bytes += static_cast<char>(key.has_value());
    if (key) appendKeyBytes(bytes, *key);
  } else if constexpr (Vector<Key>) {
    appendCount(bytes, key.size());
    for (const typename Key::value_type& element : key) appendKeyBytes(bytes, element);
  } else {
    static_assert(HasFields<Key> || TupleLike<Key>,
                  "a key is a number, enum, time or string, or an optional, vector, tuple or "
                  "WEIR_FIELDS struct of those");
    const auto append = [&](std::string_view, const auto& part) { appendKeyBytes(bytes, part); };
    if (forEachPart(key, append) == 0) appendCount(bytes, 0);
  }
}

}  // namespace detail

/// The result may point into `scratch`.
template <class Key>
PackedKey packKey(const Key& key, std::string& scratch) {
  if constexpr (detail::WordKey<Key>) {
    std::uint64_t word = 0;
    std::memcpy(&word, &key, sizeof key);
    return {word, sizeof key};
  } else if constexpr (detail::Text<Key>) {
    return PackedKey::ofText(key, scratch);
  } else {
    scratch.clear();
    using detail::appendKeyBytes;
    appendKeyBytes(scratch, key);
    return PackedKey(scratch);
  }
}

}  // namespace weir
