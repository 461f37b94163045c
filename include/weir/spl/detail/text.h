#pragma once

// SPL's values to and from their text form, as casts and `println` need them.

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

#include "weir/io/schema.h"

namespace weir::detail {

std::string textOf(const Schema& schema, const void* value);
void storeText(std::string_view text, const Schema& schema, void* value);

/// For the fixed-width numbers.
template <class Number>
std::string textOfNumber(Number value);
template <class Number>
Number numberIn(std::string_view text);

template <class T, class... Others>
concept OneOf = (std::is_same_v<T, Others> || ...);

template <class T>
concept SplNumber = OneOf<T, std::int8_t, std::int16_t, std::int32_t, std::int64_t, std::uint8_t,
                          std::uint16_t, std::uint32_t, std::uint64_t, float, double>;

}  // namespace weir::detail

namespace weir::spl {

/// A string gets quotes and escapes.
template <class T>
std::string toText(const T& value) {
  if constexpr (weir::detail::SplNumber<T>) {
    return weir::detail::textOfNumber(value);
  } else {
    return weir::detail::textOf(schemaOf<T>(), &value);
  }
}

/// Throws `RuntimeError` unless `text` is one value, with nothing but white space around it.
template <class T>
T fromText(std::string_view text) {
  if constexpr (weir::detail::SplNumber<T>) {
    return weir::detail::numberIn<T>(text);
  } else {
    T value{};
    weir::detail::storeText(text, schemaOf<T>(), &value);
    return value;
  }
}

}  // namespace weir::spl
