#pragma once

// Taking a tuple out of an aggregate again. Only what can be undone exactly is; for the rest, the
// operator merges the tuples that are left.

#include <functional>

#include "weir/window/detail/selection.h"
#include "weir/window/detail/tallies.h"

namespace weir::detail {

template <class A, class T>
concept Retracts = requires(const A& aggregate, typename A::State& state, const T& tuple) {
  aggregate.retract(state, tuple);
};

/// Whether its result is known to be the same for any order of arrival, but for rounding.
template <class A, class T>
concept IgnoresOrder =
    OrderFree<A> || (Mergeable<A> && requires(const A& aggregate, typename A::State& state,
                                              const T& tuple) { aggregate.add(state, tuple); });

template <class T, class Selector, class Fold, bool SkipsMissing>
struct RetractingFold : SelectedFold<T, Selector, Fold, SkipsMissing> {
  void retract(typename Fold::State& state, const T& tuple) const {
    useValue<SkipsMissing>(std::invoke(this->selector, tuple),
                           [&](const auto& value) { Fold::remove(state, value); });
  }
};

/// A fold that heeds order is left out. Its `remove` knows only the value, so a tuple that has left
/// would still decide that value's place.
template <class T, class Selector, OrderFree Fold, bool SkipsMissing,
          class Undone = typename Removing<Fold>::Type>
  requires Removes<Undone, Folded<Selector, T, SkipsMissing>>
auto withRetraction(const SelectedFold<T, Selector, Fold, SkipsMissing>& part) {
  return RetractingFold<T, Selector, Undone, SkipsMissing>{{removing<Fold>(part), part.selector}};
}

/// An aggregate with the results of a bound one, which has `retract` if any such does. It is given
/// only tuples that have been added.
template <class A>
auto retracting(const A& part) {
  if constexpr (requires { withRetraction(part); }) {
    return withRetraction(part);
  } else {
    return part;
  }
}

/// An aggregate with the results of a bound one, for a caller that asks for one after each tuple.
template <class A>
auto running(const A& part) {
  if constexpr (ScansForResult<A>) {
    return retracting(part);
  } else {
    return part;
  }
}

}  // namespace weir::detail
