#pragma once

// Which types a checkpoint can hold, and how it names them.

#include <bit>
#include <chrono>
#include <cstddef>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include "weir/core/fields.h"

namespace weir {
class Checkpoint;
}

namespace weir::detail {

static_assert(std::endian::native == std::endian::little,
              "numbers are saved as they lie in memory");

template <class T>
concept SavesItself = requires(Checkpoint& checkpoint, T& value) {
  operator<<(checkpoint, std::as_const(value));
  operator>>(checkpoint, value);
};

template <class T>
concept SavedAsBytes =
    std::is_arithmetic_v<T> || std::is_enum_v<T> || std::is_same_v<T, __int128_t> ||
    isInstance<T, std::chrono::duration> || isInstance<T, std::chrono::time_point>;

template <class T>
concept Container = !HasFields<T> && requires(T& container) {
  typename T::value_type;
  container.size();
  container.begin() != container.end();
} && (requires(T& container) { container.clear(); } || requires { std::tuple_size<T>::value; });

template <class T>
struct Assignable {
  using Type = T;
};
template <class Key, class Value>
struct Assignable<std::pair<const Key, Value>> {
  using Type = std::pair<Key, Value>;
};

template <class T>
using ElementOf = typename Assignable<typename T::value_type>::Type;

/// Calls `visit(name, member)` for each member of a struct, pair or tuple. Returns how many.
template <class T, class Visit>
std::size_t forEachPart([[maybe_unused]] T& value, [[maybe_unused]] const Visit& visit) {
  using Plain = std::remove_const_t<T>;
  std::size_t count = 0;
  if constexpr (HasFields<Plain>) {
    forEachField<Plain>([&](std::string_view name, auto member) {
      visit(name, value.*member);
      ++count;
    });
  } else if constexpr (TupleLike<Plain>) {
    std::apply([&](auto&... parts) { ((visit(std::string_view(), parts), ++count), ...); }, value);
  }
  return count;
}

/// `Outer` are the structs that hold this one, so that a tree does not recurse for ever.
template <class T, class... Outer>
constexpr bool isSavable() {
  if constexpr (SavesItself<T> || SavedAsBytes<T> || (std::is_same_v<T, Outer> || ...)) {
    return true;
  } else if constexpr (Optional<T> || Container<T>) {
    return isSavable<ElementOf<T>, Outer...>();
  } else {
    bool savable = HasFields<T> || TupleLike<T> || std::is_empty_v<T>;
    forEachPartType<T>([&]<class Part>(std::string_view, std::type_identity<Part>) {
      savable = savable && isSavable<Part, T, Outer...>();
    });
    return savable;
  }
}

/// Such as "list<{name: string, price: float64}>". Types that are laid out alike, such as a vector
/// and a deque, have one description.
template <class T, class... Outer>
std::string describeSaved() {
  if constexpr (SavesItself<T>) {
    return "custom";
  } else if constexpr ((std::is_same_v<T, Outer> || ...)) {
    return "recursive";
  } else if constexpr (std::is_same_v<T, bool>) {
    return "bool";
  } else if constexpr (std::is_enum_v<T>) {
    return "enum " + describeSaved<std::underlying_type_t<T>>();
  } else if constexpr (isInstance<T, std::chrono::time_point>) {
    return "time in " + describeSaved<typename T::duration>();
  } else if constexpr (isInstance<T, std::chrono::duration>) {
    return describeSaved<typename T::rep>() + " of " + std::to_string(T::period::num) + "/" +
           std::to_string(T::period::den) + " s";
  } else if constexpr (SavedAsBytes<T>) {
    const bool isUnsigned = std::is_unsigned_v<T> && !std::is_same_v<T, char>;
    const char* kind = std::is_floating_point_v<T> ? "float" : isUnsigned ? "uint" : "int";
    return kind + std::to_string(8 * sizeof(T));
  } else if constexpr (std::is_same_v<T, std::string>) {
    return "string";
  } else if constexpr (Optional<T> || Container<T>) {
    return (Optional<T> ? "optional<" : "list<") + describeSaved<ElementOf<T>, Outer...>() + ">";
  } else {
    std::string parts;
    forEachPartType<T>([&]<class Part>(std::string_view name, std::type_identity<Part>) {
      if (!parts.empty()) parts += ", ";
      if (!name.empty()) (parts += name) += ": ";
      parts += describeSaved<Part, T, Outer...>();
    });
    return "{" + parts + "}";
  }
}

}  // namespace weir::detail
