#pragma once

// A *slider* is an aggregate that follows a sliding window by itself: it also has
// `evict` and `holds`. These are for folds whose state grows, which two stacks cannot hold.

#include <cstddef>
#include <functional>

#include "weir/window/detail/selection.h"
#include "weir/window/detail/tallies.h"
#include "weir/window/policy/detail/queue.h"

namespace weir::detail::policy {

/// Unlike a `bool`, it can be in a `Queue`.
template <class V>
struct Boxed {
  V value{};
  friend WEIR_FIELDS(Boxed, value);
};

/// Keeps each tuple's value, to take it out of the fold when the tuple leaves.
template <class T, class Selector, class Fold, bool SkipsMissing>
struct UndoingSlider {
  using Value = Selected<Selector, T>;
  struct State {
    Queue<Boxed<Value>> values;
    typename Fold::State folded{};
    friend WEIR_FIELDS(State, values, folded);
  };
  Selector selector;
  Fold fold;

  void add(State& state, const T& tuple, Arrival arrival) const {
    state.values.push({Value(std::invoke(selector, tuple))});
    useValue<SkipsMissing>(state.values[state.values.size() - 1].value,
                           [&](const auto& value) { Fold::add(state.folded, value, arrival); });
  }
  static void evict(State& state, std::size_t index) {
    useValue<SkipsMissing>(state.values.take(index).value,
                           [&](const auto& value) { Fold::remove(state.folded, value); });
  }
  static bool holds(const State& state, std::size_t size) { return state.values.size() == size; }
  auto result(const State& state) const { return fold.result(state.folded); }
};

/// Keeps each tuple's value, and folds them all for each result, which is as long as the window.
template <class T, class Selector, class Fold, bool SkipsMissing>
struct ReplayingSlider {
  using Value = Selected<Selector, T>;
  using State = Queue<Boxed<Value>>;
  Selector selector;
  Fold fold;

  void add(State& state, const T& tuple) const {
    state.push({Value(std::invoke(selector, tuple))});
  }
  static void evict(State& state, std::size_t index) { state.take(index); }
  static bool holds(const State& state, std::size_t size) { return state.size() == size; }
  auto result(const State& state) const {
    typename Fold::State folded{};
    for (std::size_t i = 0; i < state.size(); ++i) {
      useValue<SkipsMissing>(state[i].value,
                             [&](const auto& value) { Fold::add(folded, value, i); });
    }
    return fold.result(folded);
  }
};

template <class T, class Selector, Grows Fold, bool SkipsMissing>
auto sliderOf(const SelectedFold<T, Selector, Fold, SkipsMissing>& part, const auto& /*windows*/) {
  using Undone = typename Removing<Fold>::Type;
  if constexpr (Removes<Undone, Folded<Selector, T, SkipsMissing>>) {
    return UndoingSlider<T, Selector, Undone, SkipsMissing>{part.selector, removing<Fold>(part)};
  } else {
    return ReplayingSlider<T, Selector, Fold, SkipsMissing>{part.selector,
                                                            static_cast<const Fold&>(part)};
  }
}

/// Other aggregates may bring their own.
template <class A, class Windows>
auto sliderOf(const A& part, const Windows& windows) -> decltype(part.slider(windows)) {
  return part.slider(windows);
}

}  // namespace weir::detail::policy
