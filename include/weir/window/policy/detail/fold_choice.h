#pragma once

// Picks the cheapest fold for a window and its aggregates.

#include <cstddef>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

#include "weir/core/detail/saved_type.h"
#include "weir/window/detail/folds.h"
#include "weir/window/policy/detail/folds.h"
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

template <class V>
void takeLast(const Edge<V, true>& fold);

/// `last` of a value that is never missing. A sliding window that has any tuple has its newest, so
/// this needs no stacks, and no room in them.
template <class A>
concept NewestOnly = requires(const A& aggregate) { takeLast(aggregate); };

/// Holds the place of an aggregate that is kept elsewhere.
struct Elsewhere {
  struct State {};
  static void add(State& /*state*/, const auto& /*tuple*/) {}
  static void merge(State& /*state*/, const State& /*other*/) {}
};

/// The aggregates that are `NewestOnly`, or those that are not, each in its place.
template <bool Newest, class... Parts>
auto only(const Parts&... parts) {
  const auto keep = []<class Part>([[maybe_unused]] const Part& part) {
    if constexpr (NewestOnly<Part> == Newest) {
      return part;
    } else {
      return Elsewhere();
    }
  };
  return AllOf<decltype(keep(parts))...>{{keep(parts)...}};
}

/// Several aggregates over a partition: `Newest` follows its newest tuple, and `Fold` keeps the
/// rest.
template <class Fold, class Newest>
struct Summary {
  using Folded = typename Fold::State;
  using Latest = typename Newest::State;
  struct State {
    Folded folded{};
    Latest latest{};
    friend WEIR_FIELDS(State, folded, latest);
  };
  Fold fold;
  Newest newest;

  void add(State& state, const auto& tuple, Arrival arrival) const {
    fold.add(state.folded, tuple, arrival);
    state.latest = latestOf(tuple);
  }

  void evict(State& state, std::size_t index) const { fold.evict(state.folded, index); }

  /// One aggregate's result, or a `std::tuple` of several.
  auto result(State& state) const {
    return combine(fold.total(state.folded), state.latest, places);
  }

  /// The same, for a caller that has the newest tuple in hand.
  auto resultAt(Folded& folded, const auto& tuple) const {
    return combine(fold.total(folded), latestOf(tuple), places);
  }

 private:
  static constexpr std::make_index_sequence<std::tuple_size_v<Latest>> places{};

  Latest latestOf(const auto& tuple) const {
    Latest latest{};
    newest.add(latest, tuple, 0);
    return latest;
  }

  template <std::size_t I>
  auto resultOf(const auto& total, const Latest& latest) const {
    if constexpr (NewestOnly<std::tuple_element_t<I, decltype(newest.parts)>>) {
      return get<I>(newest.parts).result(get<I>(latest));
    } else {
      return get<I>(fold.aggregate.parts).result(get<I>(total));
    }
  }

  template <std::size_t... I>
  auto combine(const auto& total, const Latest& latest, std::index_sequence<I...>) const {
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
  } else if constexpr (!Mergeable<A> || Grows<A> || !isBounded<typename A::State>()) {
    return RescanFold<T, A>{std::move(aggregate)};
  } else if constexpr (std::is_same_v<decltype(windows.eviction), weir::Count>) {
    return RingFold<A>{std::move(aggregate), windows.eviction.tuples};
  } else {
    return StackedFold<A>{std::move(aggregate)};
  }
}

/// `parts` are bound to `T` already.
template <class T, class Windows, class... Parts>
auto summaryFor(const Windows& windows, const Parts&... parts) {
  auto fold = foldFor<T>(windows, only<false>(parts...));
  auto newest = only<true>(parts...);
  return Summary<decltype(fold), decltype(newest)>{std::move(fold), std::move(newest)};
}

}  // namespace weir::detail::policy
