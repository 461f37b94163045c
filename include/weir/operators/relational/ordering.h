#pragma once

// The order of rows as bytes, which compare as the rows do.

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "weir/core/detail/saved_type.h"
#include "weir/core/key.h"

namespace weir {

/// One part of an order. A missing value is the least, a NaN the greatest, and text goes by bytes.
template <class Selector>
struct Ordering {
  Selector selector;
  bool isDescending = false;
};

/// The least first. A selector by itself means this too.
template <class Selector>
Ordering<Selector> ascending(Selector selector) {
  return {std::move(selector), false};
}

/// The greatest first.
template <class Selector>
Ordering<Selector> descending(Selector selector) {
  return {std::move(selector), true};
}

namespace detail {

void appendOrderWord(std::string& bytes, std::uint64_t word);
void appendOrderReal(std::string& bytes, double value);
void appendOrderText(std::string& bytes, std::string_view text);
void invertFrom(std::string& bytes, std::size_t start);

/// No value's bytes begin with another's, and widening a number keeps them. A type with an order of
/// its own has its own overload of this, in its namespace.
template <class V>
void appendOrderBytes(std::string& bytes, const V& value) {
  if constexpr (std::is_floating_point_v<V>) {
    appendOrderReal(bytes, static_cast<double>(value));
  } else if constexpr (std::is_enum_v<V>) {
    appendOrderBytes(bytes, static_cast<std::underlying_type_t<V>>(value));
  } else if constexpr (std::is_integral_v<V>) {
    static_assert(sizeof(V) <= 8);
    bytes += static_cast<char>(!(value < V{}));
    appendOrderWord(bytes, static_cast<std::uint64_t>(value));
  } else if constexpr (isInstance<V, std::chrono::time_point>) {
    appendOrderBytes(bytes, value.time_since_epoch());
  } else if constexpr (isInstance<V, std::chrono::duration>) {
    appendOrderBytes(bytes, value.count());
  } else if constexpr (Text<V>) {
    appendOrderText(bytes, value);
  } else if constexpr (Optional<V>) {
    bytes += static_cast<char>(value.has_value());
    if (value) appendOrderBytes(bytes, *value);
  } else {
    static_assert(HasFields<V> || TupleLike<V>,
                  "rows are ordered by numbers, enums, times and strings, and optionals, tuples "
                  "and WEIR_FIELDS structs of those");
    forEachPart(value, [&](std::string_view, const auto& part) { appendOrderBytes(bytes, part); });
  }
}

template <class Part, class Row>
void appendOrderOf(std::string& bytes, const Part& part, const Row& row) {
  if constexpr (isInstance<Part, Ordering>) {
    const std::size_t start = bytes.size();
    appendOrderBytes(bytes, std::invoke(part.selector, row));
    if (part.isDescending) invertFrom(bytes, start);
  } else {
    appendOrderBytes(bytes, std::invoke(part, row));
  }
}

/// Such as "descending price".
template <class Row, class Part>
std::string describeOrdering(const Part& part) {
  if constexpr (isInstance<Part, Ordering>) {
    return (part.isDescending ? "descending " : "") + describeOrdering<Row>(part.selector);
  } else {
    const std::string_view name = fieldName<Row>(part);
    return std::string(name.empty() ? "a function" : name);
  }
}

}  // namespace detail
}  // namespace weir
