#pragma once

// Picks the cheapest fold for a window and its aggregates.

#include <algorithm>
#include <cstddef>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

#include "weir/core/checkpoint.h"
#include "weir/window/detail/folds.h"
#include "weir/window/policy/detail/folds.h"
#include "weir/window/policy/detail/sliders.h"
#include "weir/window/policy/policies.h"

namespace weir::detail::policy {

/// Whether a state is known not to grow with the number of its tuples. Two stacks keep a merged
/// state for each tuple, which for a list or a set would take memory by the square of the window.
template <class State>
constexpr bool isBounded() {
  if constexpr (std::is_trivially_destructible_v<State> || std::is_same_v<State, std::string>) {
    return true;
  } else if constexpr (Optional<State>) {
    return isBounded<typename State::value_type>();
  } else {
    bool bounded = HasFields<State> || TupleLike<State>;
    forEachPartType<State>([&]<class Part>(std::string_view, std::type_identity<Part>) {
      bounded = bounded && isBounded<Part>();
    });
    return bounded;
  }
}

template <class A>
constexpr bool fitsStacks() {
  if constexpr (isInstance<A, AllOf>) {
    return []<class... Parts>(const AllOf<Parts...>*) {
      return (fitsStacks<Parts>() && ...);
    }(static_cast<const A*>(nullptr));
  } else if constexpr (requires { A::bounded; }) {
    return A::bounded;
  } else {
    return Mergeable<A> && !Grows<A> && isBounded<typename A::State>();
  }
}

/// The eviction of one group of a window's tuples, which leave when the window's policy says.
template <class Eviction>
struct WithinGroup {};

/// Whether a tuple may leave while older ones stay, and no newer one comes.
template <class Windows>
inline constexpr bool losesNewest = false;
template <class Selector, class Threshold, class Trigger>
inline constexpr bool losesNewest<Sliding<WithinGroup<Delta<Selector, Threshold>>, Trigger>> = true;

template <class V>
void takeLast(const Endmost<V, true>& fold);

/// `last` of a value that is never missing. A sliding window that has any tuple has its newest, so
/// this needs no stacks, and no room in them.
template <class A>
concept NewestOnly = requires(const A& aggregate) { takeLast(aggregate); };

template <class A, class Windows>
concept Slides = isInstance<Windows, Sliding> &&
                 requires(const A& aggregate, const Windows& all) { sliderOf(aggregate, all); };

/// Only the aggregates that are kept apart from the fold, or only the others, each in its place.
template <bool Apart, class Windows, class Part>
auto only([[maybe_unused]] const Windows& windows, [[maybe_unused]] const Part& part) {
  if constexpr (Apart != (Slides<Part, Windows> || (NewestOnly<Part> && !losesNewest<Windows>))) {
    return Elsewhere();
  } else if constexpr (Slides<Part, Windows>) {
    return sliderOf(part, windows);
  } else {
    return part;
  }
}

/// Several aggregates over a partition: `Apart` has those that follow its newest tuple, and the
/// sliders, and `Fold` keeps the rest.
template <class Fold, class Apart>
struct Summary {
  using Folded = typename Fold::State;
  using Latest = typename Apart::State;
  struct State {
    Folded folded{};
    Latest latest{};
    friend WEIR_FIELDS(State, folded, latest);
  };
  Fold fold;
  Apart apart;

  void add(State& state, const auto& tuple, Arrival arrival) const {
    fold.add(state.folded, tuple, arrival);
    apart.add(state.latest, tuple, arrival);
  }

  void evict(State& state, std::size_t index) const {
    fold.evict(state.folded, index);
    evictApart(state.latest, index, places);
  }

  bool holds(const State& state, std::size_t size) const {
    return mayHold(fold, state.folded, size) && holdsApart(state.latest, size, places);
  }

  /// One aggregate's result, or a `std::tuple` of several.
  auto result(State& state) const {
    return combine(fold.total(state.folded), state.latest, places);
  }

  /// The same, for a caller that has the fold's total and the newest tuple, if there is no slider.
  auto resultAt(const auto& total, const auto& tuple) const {
    Latest latest{};
    apart.add(latest, tuple, 0);
    return combine(total, latest, places);
  }

 private:
  static constexpr std::make_index_sequence<std::tuple_size_v<Latest>> places{};

  template <std::size_t... I>
  void evictApart(Latest& latest, std::size_t index, std::index_sequence<I...>) const {
    const auto evictOne = [index]<class Part>(const Part& part, typename Part::State& state) {
      if constexpr (requires { part.evict(state, index); }) part.evict(state, index);
    };
    (evictOne(get<I>(apart.parts), get<I>(latest)), ...);
  }

  template <std::size_t... I>
  bool holdsApart(const Latest& latest, std::size_t size, std::index_sequence<I...>) const {
    return (mayHold(get<I>(apart.parts), get<I>(latest), size) && ...);
  }

  template <std::size_t I>
  auto resultOf(const auto& total, Latest& latest) const {
    if constexpr (std::is_same_v<std::tuple_element_t<I, decltype(apart.parts)>, Elsewhere>) {
      return get<I>(fold.aggregate.parts).result(get<I>(total));
    } else {
      return get<I>(apart.parts).result(get<I>(latest));
    }
  }

  template <std::size_t... I>
  auto combine(const auto& total, Latest& latest, std::index_sequence<I...>) const {
    if constexpr (sizeof...(I) == 1) {
      return resultOf<0>(total, latest);
    } else {
      return std::tuple<decltype(resultOf<I>(total, latest))...>(resultOf<I>(total, latest)...);
    }
  }
};

template <class T, class Windows, class A>
auto foldFor([[maybe_unused]] const Windows& windows, A aggregate) {
  if constexpr (!isInstance<Windows, Sliding>) {
    return RunningFold<A>{std::move(aggregate)};
  } else if constexpr (!fitsStacks<A>()) {
    return RescanFold<T, A>{std::move(aggregate)};
  } else if constexpr (std::is_same_v<decltype(windows.eviction), weir::Count>) {
    return RingFold<A>{std::move(aggregate), std::max<std::size_t>(windows.eviction.tuples, 1)};
  } else {
    return StackedFold<A>{std::move(aggregate)};
  }
}

/// `parts` are bound to `T` already.
template <class T, class Windows, class... Parts>
auto summaryFor(const Windows& windows, const Parts&... parts) {
  auto fold = foldFor<T>(
      windows, AllOf<decltype(only<false>(windows, parts))...>{{only<false>(windows, parts)...}});
  using Apart = AllOf<decltype(only<true>(windows, parts))...>;
  return Summary<decltype(fold), Apart>{std::move(fold), {{only<true>(windows, parts)...}}};
}

/// Whether `CountWindows` can keep these aggregates.
template <class Windows, class... Parts>
concept FitsRing =
    std::is_same_v<Windows, Sliding<weir::Count, weir::Count>> && (fitsStacks<Parts>() && ...);

}  // namespace weir::detail::policy
