#pragma once

// Keys whose types are no part of an operator's, so that Sort and Join are compiled once. A key
// becomes bytes that are equal, and in order, as its values are.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "weir/core/checkpoint.h"
#include "weir/core/key.h"

namespace weir {
namespace detail {

void appendWhole(std::string& bytes, bool negative, std::uint64_t bits);
void appendReal(std::string& bytes, double number);
void appendText(std::string& bytes, std::string_view text);
/// Whatever order they are in.
void appendUnordered(std::string& bytes, std::vector<std::string>& elements);

/// A type with its own order has its own overload of this, in its namespace.
template <class V>
void appendKey(std::string& bytes, const V& value) {
  if constexpr (std::is_enum_v<V>) {
    appendKey(bytes, static_cast<std::underlying_type_t<V>>(value));
  } else if constexpr (std::is_unsigned_v<V>) {
    appendWhole(bytes, false, value);
  } else if constexpr (std::is_integral_v<V>) {
    appendWhole(bytes, value < 0, static_cast<std::uint64_t>(value));
  } else if constexpr (std::is_floating_point_v<V>) {
    appendReal(bytes, value);
  } else if constexpr (Text<V>) {
    appendText(bytes, value);
  } else if constexpr (isInstance<V, std::chrono::time_point>) {
    appendKey(bytes, value.time_since_epoch());
  } else if constexpr (isInstance<V, std::chrono::duration>) {
    appendKey(bytes, value.count());
  } else if constexpr (Optional<V>) {
    appendKey(bytes, value.has_value());
    if (value) appendKey(bytes, *value);
  } else if constexpr (Vector<V>) {
    for (const auto& element : value) {
      appendKey(bytes, true);
      appendKey(bytes, element);
    }
    appendKey(bytes, false);
  } else if constexpr (requires { typename V::key_type; }) {
    std::vector<std::string> elements;
    for (const auto& element : value) appendKey(elements.emplace_back(), element);
    appendUnordered(bytes, elements);
  } else {
    static_assert(HasFields<V> || TupleLike<V>,
                  "a key is a number, enum, time or string, or an optional, vector, set, map, "
                  "tuple or WEIR_FIELDS struct of those");
    forEachPart(value, [&](std::string_view, const auto& part) { appendKey(bytes, part); });
  }
}

template <class Selector>
struct Descending {
  Selector selector;
};

class TupleKey {
 public:
  using Append = std::function<void(const void* tuple, std::string& bytes)>;

  TupleKey();
  TupleKey(const TupleKey& other);
  TupleKey& operator=(const TupleKey& other);
  ~TupleKey();

  std::size_t size() const { return parts_.size(); }
  /// Replaces `bytes`.
  void write(const void* tuple, std::string& bytes) const;
  /// Such as "ascending, descending".
  std::string describe() const;

 protected:
  void add(Append append, bool descending);

 private:
  std::vector<std::pair<Append, bool>> parts_;
};

}  // namespace detail

/// For `Selectors` to sort by.
template <class Selector>
detail::Descending<Selector> descending(Selector selector) {
  return {std::move(selector)};
}

/// Any number of members or functions of a `T`, which make one key: `{&Trade::venue, &Trade::id}`.
/// Integers compare by value whatever their types, and a NaN is equal to any other and last.
template <class T>
class Selectors : public detail::TupleKey {
 public:
  template <class... Each>
    requires(!std::is_same_v<Each, Selectors> && ...)
  Selectors(const Each&... selectors) {
    (take(selectors), ...);
  }

 private:
  template <class Selector>
  void take(const detail::Descending<Selector>& reversed) {
    take(reversed.selector, true);
  }

  void take(const auto& selector, bool reversed = false) {
    add(
        [selector](const void* tuple, std::string& bytes) {
          using detail::appendKey;
          appendKey(bytes, std::invoke(selector, *static_cast<const T*>(tuple)));
        },
        reversed);
  }
};

}  // namespace weir
