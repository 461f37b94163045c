#pragma once

// `std::hash` for SPL's types.

#include <cstddef>
#include <functional>

#include "weir/compat/conversion.h"

namespace weir::compat {

template <class T>
concept Hashed = Printed<T> || Composite<T>;

struct Hash {
  std::size_t operator()(const auto& value) const { return hashOf(value); }
};

}  // namespace weir::compat

template <weir::compat::Hashed T>
struct std::hash<T> : weir::compat::Hash {};

template <>
struct std::hash<SPL::int8> : std::hash<std::int8_t> {};
template <>
struct std::hash<SPL::uint8> : std::hash<std::uint8_t> {};

// For code that has a case for every type.

template <int Bits>
struct std::hash<SPL::Decimal<Bits>> : std::hash<long double> {};

template <weir::detail::OneOf<SPL::complex32, SPL::complex64> T>
struct std::hash<T> {
  std::size_t operator()(const T& value) const {
    const std::hash<typename T::value_type> part;
    return part(value.real()) * 31 + part(value.imag());
  }
};

template <>
struct std::hash<SPL::xml> : std::hash<SPL::rstring> {};
