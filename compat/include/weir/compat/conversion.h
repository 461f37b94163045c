#pragma once

// Between IBM's C++ types and Weir's. Text, hashes and built-in functions are all Weir's own,
// reached through these.

#include <cstddef>
#include <istream>
#include <ostream>
#include <string>
#include <type_traits>
#include <utility>

#include "weir/compat/primitives.h"
#include "weir/spl/detail/text.h"

namespace weir::compat {

/// A composite type names Weir's as `Weir`, and has the members `toWeir` and `fromWeir`.
template <class T>
concept Composite = requires { typename T::Weir; };

template <class T>
auto weirTypeOf() {
  if constexpr (Composite<T>) {
    return std::type_identity<typename T::Weir>();
  } else if constexpr (Wrapper<T>) {
    return std::type_identity<typename T::Wrapped>();
  } else if constexpr (std::is_convertible_v<T, std::string_view>) {
    return std::type_identity<std::string>();
  } else if constexpr (std::is_same_v<T, SPL::ustring>) {
    return std::type_identity<spl::Ustring>();
  } else if constexpr (std::is_same_v<T, SPL::blob>) {
    return std::type_identity<spl::Blob>();
  } else if constexpr (std::is_same_v<T, SPL::timestamp>) {
    return std::type_identity<spl::Instant>();
  } else {
    return std::type_identity<T>();
  }
}

template <class T>
using WeirType = typename decltype(weirTypeOf<T>())::type;

/// These two assign to `to`, so that it keeps its memory.
template <class T>
void toWeir(const T& from, WeirType<T>& to) {
  if constexpr (Composite<T>) {
    from.toWeir(to);
  } else if constexpr (std::is_same_v<T, SPL::ustring>) {
    to.utf8 = from.utf8();
  } else if constexpr (std::is_same_v<T, SPL::blob>) {
    to.bytes = from.bytes();
  } else if constexpr (std::is_same_v<T, SPL::timestamp>) {
    to = from.instant();
  } else {
    to = from;
  }
}

template <class T>
void fromWeir(const WeirType<T>& from, T& to) {
  if constexpr (Composite<T>) {
    to.fromWeir(from);
  } else if constexpr (std::is_base_of_v<std::string, T>) {
    to.assign(from);
  } else if constexpr (std::is_same_v<T, SPL::ustring>) {
    to = from.utf8;
  } else if constexpr (std::is_same_v<T, SPL::blob>) {
    to.setBytes(from.bytes);
  } else {
    to = T(from);
  }
}

template <class T>
WeirType<T> asWeir(const T& value) {
  WeirType<T> result{};
  compat::toWeir(value, result);
  return result;
}

template <class T>
T asIbm(const WeirType<T>& value) {
  T result = T();
  compat::fromWeir(value, result);
  return result;
}

/// The text of the next value in the stream: a word or number, or a whole string or bracket.
std::string takeLiteral(std::istream& in);

/// A number follows the stream's precision and base.
template <class T>
void print(std::ostream& out, const T& value) {
  if constexpr (std::is_arithmetic_v<T>) {
    out << value;
  } else if constexpr (detail::OneOf<T, SPL::int8, SPL::uint8>) {
    out << static_cast<std::int16_t>(value);
  } else {
    out << spl::toText(asWeir(value));
  }
}

template <class T>
void scan(std::istream& in, T& value) {
  if constexpr (detail::OneOf<T, SPL::int8, SPL::uint8>) {
    int number = 0;
    if (in >> number && !std::in_range<WeirType<T>>(number)) in.setstate(std::ios::failbit);
    if (in) value = number;
    return;
  }
  try {
    compat::fromWeir(spl::fromText<WeirType<T>>(takeLiteral(in)), value);
  } catch (const spl::RuntimeError&) {
    in.setstate(std::ios::failbit);
  }
}

template <class T>
std::size_t hashOf(const T& value) {
  using weir::hashKey;
  if constexpr (requires { value.hashCode(); }) {
    return value.hashCode();
  } else {
    return hashKey(asWeir(value));
  }
}

template <class T>
concept Printed = Wrapper<T> || detail::OneOf<T, SPL::ustring, SPL::blob, SPL::timestamp> ||
                  std::is_base_of_v<SPL::rstring, T>;

}  // namespace weir::compat

namespace SPL {

template <weir::compat::Printed T>
std::ostream& operator<<(std::ostream& out, const T& value) {
  weir::compat::print(out, value);
  return out;
}

template <weir::compat::Printed T>
std::istream& operator>>(std::istream& in, T& value) {
  weir::compat::scan(in, value);
  return in;
}

}  // namespace SPL
