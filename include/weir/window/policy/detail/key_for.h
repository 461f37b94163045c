#pragma once

#include <functional>
#include <type_traits>

#include "weir/window/detail/key_of.h"

namespace weir::detail::policy {

/// A tuple's key as a window stores it: a reference into the tuple if it can be, or else a copy.
template <class KeyOf, class T>
decltype(auto) keyFor(const KeyOf& keyOf, const T& tuple) {
  using Key = KeyFrom<KeyOf, T>;
  if constexpr (std::is_same_v<std::invoke_result_t<const KeyOf&, const T&>, const Key&>) {
    return std::invoke(keyOf, tuple);
  } else {
    return Key(std::invoke(keyOf, tuple));
  }
}

}  // namespace weir::detail::policy
