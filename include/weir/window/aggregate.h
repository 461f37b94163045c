#pragma once

// What an aggregate is, and how several become one. The built-in ones are in aggregates.h.

#include <cstddef>
#include <cstdint>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace weir {

/// A tuple's place in its stream: a later tuple has a greater one.
using Arrival = std::uint64_t;

/// Folds the tuples of one window into a result, without keeping them.
///
///     struct Range {
///       struct State { double low = INFINITY, high = -INFINITY; };  // State{} is an empty window
///       void add(State& state, const Trade& trade) const;
///       void merge(State& state, const State& other) const;  // optional
///       void retract(State& state, const Trade& trade) const;  // optional: undoes an add exactly
///       double result(const State& state) const;
///       static constexpr auto name = "range";  // optional: the column's name
///       static constexpr bool grows = false;  // optional: the state grows with the tuples
///     };
///
/// With `merge`, overlapping windows share their work. It is called in an order that is the same on
/// every run but is not that of arrival; an aggregate that cares takes an `Arrival` as the third
/// parameter of `add`. With several threads, the functions run at once on different states.
template <class A, class T>
concept Aggregate =
    requires(const A& aggregate, typename A::State& state) { aggregate.result(state); } &&
    (requires(const A& aggregate, typename A::State& state, const T& tuple) {
       aggregate.add(state, tuple);
     } || requires(const A& aggregate, typename A::State& state, const T& tuple) {
       aggregate.add(state, tuple, Arrival{});
     });

namespace detail {

template <class A>
concept Mergeable = requires(const A& aggregate, typename A::State& state) {
  aggregate.merge(state, std::as_const(state));
};

template <class A>
concept Grows = A::grows;

template <class A>
using ResultOf =
    std::decay_t<decltype(std::declval<const A&>().result(std::declval<typename A::State&>()))>;

template <class A, class T>
void addTo(const A& aggregate, typename A::State& state, const T& tuple, Arrival arrival) {
  if constexpr (requires { aggregate.add(state, tuple, arrival); }) {
    aggregate.add(state, tuple, arrival);
  } else {
    aggregate.add(state, tuple);
  }
}

/// A built-in aggregate learns the type of its tuples here; a user's own already knows it.
template <class T, bool MayBeEmpty = false, class A>
auto bindAggregate(const A& aggregate) {
  if constexpr (requires { aggregate.template bind<T, MayBeEmpty>(); }) {
    return aggregate.template bind<T, MayBeEmpty>();
  } else {
    static_assert(Aggregate<A, T>,
                  "an aggregate needs a type State and the const functions add(State&, const "
                  "Tuple&) and result(const State&)");
    return aggregate;
  }
}

template <class A>
std::string nameOf(const A& aggregate) {
  if constexpr (requires { std::string(aggregate.name); }) {
    return std::string(aggregate.name);
  } else {
    return "value";
  }
}

/// Holds the place of an aggregate that is kept elsewhere.
struct Elsewhere {
  struct State {};
  static void add(State& /*state*/, const auto& /*tuple*/) {}
  static void merge(State& /*state*/, const State& /*other*/) {}
};

/// Several aggregates over the same tuples. The result is a `std::tuple` of theirs.
template <class... Parts>
struct AllOf {
  using State = std::tuple<typename Parts::State...>;
  static constexpr bool grows = (Grows<Parts> || ...);
  std::tuple<Parts...> parts;

  template <class T>
  void add(State& state, const T& tuple, Arrival arrival) const {
    each([&](auto i) { addTo(get<i>(parts), get<i>(state), tuple, arrival); });
  }

  void merge(State& state, const State& other) const
    requires(Mergeable<Parts> && ...)
  {
    each([&](auto i) { get<i>(parts).merge(get<i>(state), get<i>(other)); });
  }

  auto result(const State& state) const {
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      return std::tuple<ResultOf<Parts>...>(get<I>(parts).result(get<I>(state))...);
    }(std::index_sequence_for<Parts...>());
  }

 private:
  template <class Visit>
  [[gnu::always_inline]] static void each(const Visit& visit) {
    [&]<std::size_t... I>(std::index_sequence<I...>) __attribute__((always_inline)) {
      (visit(std::integral_constant<std::size_t, I>()), ...);
    }(std::index_sequence_for<Parts...>());
  }
};

}  // namespace detail

/// Makes one aggregate over tuples of type `T` from one or more. The result of several is a
/// `std::tuple`. With `MayBeEmpty`, those that have no answer for no tuples give an optional.
template <class T, bool MayBeEmpty = false, class... Aggregates>
auto aggregateOf(const Aggregates&... aggregates) {
  static_assert(sizeof...(Aggregates) > 0, "name at least one aggregate");
  if constexpr (sizeof...(Aggregates) == 1) {
    return detail::bindAggregate<T, MayBeEmpty>(aggregates...);
  } else {
    return detail::AllOf<decltype(detail::bindAggregate<T, MayBeEmpty>(aggregates))...>{
        {detail::bindAggregate<T, MayBeEmpty>(aggregates)...}};
  }
}

}  // namespace weir
