#pragma once

#include <cstddef>
#include <functional>
#include <new>
#include <type_traits>
#include <utility>

#include "weir/core/checkpoint.h"

namespace weir {

/// What the keyed store knows of the state that it keeps for each key.
struct StateType {
  std::size_t size = 0, alignment = 1;
  /// Constructs the state that a key starts with.
  std::function<void(void* place)> construct;
  /// Null if there is nothing to do.
  void (*destroy)(void* state) = nullptr;
  detail::SavedType saved;

  template <Checkpointable State>
  static StateType of(State initial) {
    StateType type{sizeof(State), alignof(State),
                   [initial = std::move(initial)](void* place) { new (place) State(initial); },
                   nullptr, detail::savedType<State>()};
    if constexpr (!std::is_trivially_destructible_v<State>)
      type.destroy = [](void* state) { static_cast<State*>(state)->~State(); };
    return type;
  }
};

}  // namespace weir
