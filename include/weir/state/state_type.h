#pragma once

#include <cstddef>
#include <functional>
#include <new>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "weir/core/checkpoint.h"
#include "weir/core/detail/prefetch.h"
#include "weir/state/packed_row.h"

namespace weir {
namespace detail {

/// How many elements its containers and optionals have, not counting those within elements.
template <class T>
std::size_t elementsOf(const T& value) {
  std::size_t count = 0;
  if constexpr (Container<T> || std::is_same_v<T, std::string>) {
    count = value.size();
  } else if constexpr (Optional<T>) {
    count = value ? 1 + elementsOf(*value) : 0;
  } else {
    forEachPart(value, [&](std::string_view, const auto& part) { count += elementsOf(part); });
  }
  return count;
}

/// Prefetches the ends of its containers, which is where most work on them is done.
template <class T>
void prefetchEnds(const T& value) {
  if constexpr (requires { value.prefetch(); }) {
    value.prefetch();
  } else if constexpr (std::ranges::contiguous_range<T>) {
    prefetchEndsOf(std::span(value));
  } else if constexpr (!Container<T>) {
    forEachPart(value, [](std::string_view, const auto& part) { prefetchEnds(part); });
  }
}

}  // namespace detail

/// What the keyed store knows of the state that it keeps for each key.
struct StateType {
  std::size_t size = 0, alignment = 1;
  /// Constructs the state that a key starts with.
  std::function<void(void* place)> construct;
  /// Null if there is nothing to do.
  void (*destroy)(void* state) = nullptr;
  detail::SavedType saved;
  /// Tells quickly that a large state is not the initial one.
  std::size_t (*elements)(const void* state) = nullptr;
  /// Prefetches memory that the state points to. Null if it has none.
  void (*prefetch)(const void* state) = nullptr;

  /// `rows` are the types of the `PackedRow`s in it, and must outlive it.
  template <Checkpointable State>
  static StateType of(State initial, RowTypes rows = {}) {
    StateType type{sizeof(State), alignof(State),
                   [initial = std::move(initial)](void* place) { new (place) State(initial); },
                   nullptr, detail::savedType<State>()};
    type.saved.spell.rows = rows;
    type.elements = [](const void* state) {
      return detail::elementsOf(*static_cast<const State*>(state));
    };
    if constexpr (!std::is_trivially_destructible_v<State>) {
      type.destroy = [](void* state) { static_cast<State*>(state)->~State(); };
      type.prefetch = [](const void* state) {
        detail::prefetchEnds(*static_cast<const State*>(state));
      };
    }
    return type;
  }
};

}  // namespace weir
