#pragma once

// Hashing and comparing keys. A key is a number, an enum, a time, a string, or an optional, vector,
// pair, tuple or WEIR_FIELDS struct of keys.

#include <bit>
#include <chrono>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "weir/core/fields.h"

namespace weir {

/// The key of a stream that has none.
struct NoKey {
  auto operator<=>(const NoKey&) const = default;
};
WEIR_FIELDS(NoKey);

namespace detail {

template <class T>
concept Text = std::is_convertible_v<const T&, std::string_view>;

template <class T>
concept Chrono = isInstance<T, std::chrono::duration> || isInstance<T, std::chrono::time_point>;

/// A key that is one machine word, and nothing else.
template <class T>
concept WordKey = (std::is_integral_v<T> || std::is_enum_v<T>) && sizeof(T) <= 8;

template <class T>
struct Storage {
  using Type = std::conditional_t<Text<T>, std::string, T>;
};

/// What to keep of a value that a selector returns: a view or a reference would outlive its tuple.
template <class T>
using Stored = typename Storage<std::decay_t<T>>::Type;

template <template <class...> class Template, class... Parts>
  requires(Optional<Template<Parts...>> || TupleLike<Template<Parts...>>)
struct Storage<Template<Parts...>> {
  using Type = Template<Stored<Parts>...>;
};

/// Whether a view of text lies within a `T`, where `Stored` cannot replace it.
template <class T, int Depth = 0>
constexpr bool hidesView() {
  bool found = std::is_same_v<T, std::string_view>;
  if constexpr (Depth > 8) {
    return false;
  } else if constexpr (Optional<T> || Vector<T>) {
    found = hidesView<typename T::value_type, Depth + 1>();
  } else {
    forEachPartType<T>([&]<class Part>(std::string_view, std::type_identity<Part>) {
      found = found || hidesView<Part, Depth + 1>();
    });
  }
  return found;
}

template <class T>
struct Keeping {
  static_assert(!hidesView<T>(),
                "a window outlives its tuples, so a struct or vector that it keeps cannot hold a "
                "std::string_view: use std::string");
  using Type = T;
};

/// `Stored`, for a value that a window keeps.
template <class T>
using Kept = typename Keeping<Stored<T>>::Type;

constexpr std::uint64_t foldedProduct(std::uint64_t a, std::uint64_t b) {
  const auto product = static_cast<__uint128_t>(a) * b;
  return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
}

constexpr std::uint64_t hashWord(std::uint64_t word) {
  return foldedProduct(word ^ 0x243F6A8885A308D3, 0x9E3779B97F4A7C15);
}

inline std::uint64_t combineHashes(std::uint64_t first, std::uint64_t second) {
  return hashWord(std::rotl(first, 29) + second);
}

std::uint64_t hashLongText(std::string_view text);

/// Text of up to 7 bytes and its length, in one word and without a loop.
[[gnu::always_inline]] inline std::uint64_t packShortText(std::string_view text) {
  static_assert(std::endian::native == std::endian::little, "the hash must not vary by machine");
  const std::size_t size = text.size();
  const auto byte = [&](std::size_t at) {
    return std::uint64_t{static_cast<unsigned char>(text[at])} << (8 * at);
  };
  std::uint64_t word = 0;
  if (size > 4) {
    std::uint32_t head = 0, tail = 0;
    std::memcpy(&head, text.data(), 4);
    std::memcpy(&tail, text.data() + size - 4, 4);
    word = head | std::uint64_t{tail} << (8 * (size - 4));
  } else if (size > 0) {
    word = byte(0) | byte((size - 1) / 2) | byte(size / 2) | byte(size - 1);
  }
  return word | std::uint64_t{size} << 56;
}

inline constexpr std::size_t shortTextMax = 7;

/// Both zeros are one key, and so are all NaNs.
inline std::uint64_t canonicalBits(double value) {
  if (value != value) return 0x7FF8000000000000;
  return value == 0 ? 0 : std::bit_cast<std::uint64_t>(value);
}

}  // namespace detail

/// A fixed function of the key's value: the same in every process and on every machine.
template <class Key>
std::uint64_t hashKey(const Key& key) {
  using namespace detail;
  std::uint64_t hash = 0;
  [[maybe_unused]] const auto add = [&hash](const auto& part) {
    hash = combineHashes(hash, hashKey(part));
  };
  if constexpr (WordKey<Key>) {
    hash = hashWord(static_cast<std::uint64_t>(key));
  } else if constexpr (std::is_same_v<Key, __int128_t>) {
    add(static_cast<std::uint64_t>(key));
    add(static_cast<std::uint64_t>(key >> 64));
  } else if constexpr (std::is_floating_point_v<Key>) {
    hash = hashWord(canonicalBits(static_cast<double>(key)));
  } else if constexpr (Text<Key>) {
    const std::string_view text = key;
    hash = text.size() <= shortTextMax ? hashWord(packShortText(text)) : hashLongText(text);
  } else if constexpr (isInstance<Key, std::chrono::time_point>) {
    hash = hashKey(key.time_since_epoch());
  } else if constexpr (isInstance<Key, std::chrono::duration>) {
    hash = hashKey(key.count());
  } else if constexpr (Optional<Key>) {
    if (key) add(*key);
  } else if constexpr (Vector<Key>) {
    for (const auto& element : key) add(element);
  } else if constexpr (TupleLike<Key>) {
    std::apply([&](const auto&... parts) { (add(parts), ...); }, key);
  } else if constexpr (HasFields<Key>) {
    forEachField<Key>([&](std::string_view, auto member) { add(key.*member); });
  } else {
    static_assert(never<Key>,
                  "a key is a number, enum, time or string, or an optional, vector, tuple or "
                  "WEIR_FIELDS struct of those");
  }
  return hash;
}

/// Whether `probe` is the same key as `key`. Unlike `==`, it finds a NaN equal to itself, and needs
/// nothing of a struct but its field list.
template <class Key, class Probe>
bool sameKey(const Key& key, const Probe& probe) {
  using namespace detail;
  if constexpr (std::is_floating_point_v<Key>) {
    return key == probe || (__builtin_isnan(key) && __builtin_isnan(probe));
  } else if constexpr (Text<Key>) {
    const std::string_view a = key, b = probe;
    if (a.size() != b.size()) return false;
    return a.size() <= shortTextMax ? packShortText(a) == packShortText(b) : a == b;
  } else if constexpr (Optional<Key>) {
    return key && probe ? sameKey(*key, *probe) : !key && !probe;
  } else if constexpr (Vector<Key>) {
    bool same = key.size() == probe.size();
    for (std::size_t i = 0; same && i < key.size(); ++i) same = sameKey(key[i], probe[i]);
    return same;
  } else if constexpr (TupleLike<Key>) {
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      return (sameKey(std::get<I>(key), std::get<I>(probe)) && ...);
    }(std::make_index_sequence<std::tuple_size_v<Key>>());
  } else if constexpr (HasFields<Key>) {
    bool same = true;
    forEachField<Key>(
        [&](std::string_view, auto member) { same = same && sameKey(key.*member, probe.*member); });
    return same;
  } else {
    return key == probe;
  }
}

namespace detail {

inline constexpr std::size_t keyGroupCount = 128;

/// Each shard owns a range of key groups.
struct KeyShare {
  /// Tables use the high bits of a hash, so groups use the low ones.
  static std::size_t groupOf(std::uint64_t hash) { return hash % keyGroupCount; }
  static std::size_t ownerOf(std::uint64_t hash, std::size_t shares) {
    return groupOf(hash) * shares / keyGroupCount;
  }
};

}  // namespace detail
}  // namespace weir
