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
