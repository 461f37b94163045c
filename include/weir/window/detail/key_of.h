#pragma once

// Functions from a tuple to its key.

#include <functional>
#include <tuple>
#include <type_traits>
#include <utility>

#include "weir/core/key.h"

namespace weir::detail {

struct Unkeyed {
  NoKey operator()(const auto&) const { return {}; }
};

/// Several selectors as one key. It refers to the tuple's members, so a lookup copies nothing.
template <class... Selectors>
struct CompoundKey {
  std::tuple<Selectors...> selectors;

  template <class T>
  auto operator()(const T& tuple) const {
    using Key = std::tuple<std::invoke_result_t<const Selectors&, const T&>...>;
    return std::apply([&](const auto&... each) { return Key(std::invoke(each, tuple)...); },
                      selectors);
  }
};

template <class... Selectors>
auto keyOf(Selectors... selectors) {
  static_assert(sizeof...(Selectors) > 0, "name at least one part of the key");
  if constexpr (sizeof...(Selectors) == 1) {
    return std::get<0>(std::tuple(std::move(selectors)...));
  } else {
    return CompoundKey<Selectors...>{{std::move(selectors)...}};
  }
}

/// For `Keying::hashOfKey`.
template <class T, class KeyOf>
auto hashOfKeys(const KeyOf& keyOf) {
  return [keyOf](const void* tuple, std::size_t /*port*/) {
    return hashKey(std::invoke(keyOf, *static_cast<const T*>(tuple)));
  };
}

template <class KeyOf, class T>
using KeyFrom = Kept<std::invoke_result_t<const KeyOf&, const T&>>;

}  // namespace weir::detail
