#pragma once

// The arithmetic of the built-in aggregates. A fold is an aggregate over plain values of type V.
// Each `merge` is commutative. A fold has `remove` only if that undoes an `add` exactly.

#include <algorithm>
#include <cmath>
#include <compare>
#include <cstdint>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "weir/core/key.h"
#include "weir/window/aggregate.h"

namespace weir::detail {

[[noreturn]] void throwSumOverflow();

/// A fold that has a result for no values at all says so; the others then have a missing one.
template <class Fold>
concept TotalFold = Fold::total;

/// A fold says so if its result is the same for any order of arrival, but for rounding.
template <class Fold>
concept OrderFree = Fold::ignoresOrder;

/// A fold says so if it reads all its values for a short result, and its removing form does not.
template <class Fold>
concept ScansForResult = Fold::scansForResult;

template <class V>
struct Count {
  static constexpr bool total = true, ignoresOrder = true;
  using State = std::int64_t;
  static void add(State& state, const auto&, Arrival) { ++state; }
  static void remove(State& state, const auto&) { --state; }
  static void merge(State& state, State other) { state += other; }
  static State result(State state) { return state; }
};

template <class V>
struct CountTrue : Count<V> {
  static void add(std::int64_t& state, bool value, Arrival) { state += value; }
  static void remove(std::int64_t& state, bool value) { state -= value; }
};

template <class V>
struct Sum {
  static constexpr bool ignoresOrder = std::is_arithmetic_v<V> || Chrono<V>;
  using Integer = std::conditional_t<std::is_unsigned_v<V> && sizeof(V) == 8, V, std::int64_t>;
  using State = std::conditional_t<std::is_integral_v<V>, Integer,
                                   std::conditional_t<std::is_same_v<V, float>, double, V>>;
  static void add(State& state, const V& value, Arrival) { merge(state, value); }
  static void merge(State& state, const State& other) {
    if constexpr (std::is_integral_v<State>) {
      State sum = 0;
      if (__builtin_add_overflow(state, other, &sum)) throwSumOverflow();
      state = sum;
    } else {
      state += other;
    }
  }
  static State result(const State& state) { return state; }
};

/// A sum of integers that may leave 64 bits between two results, as a row is replaced.
template <class V>
struct WideSum {
  static constexpr bool ignoresOrder = true;
  using State = __int128_t;
  static void add(State& state, V value, Arrival) { state += value; }
  static void remove(State& state, V value) { state -= value; }
  static void merge(State& state, State other) { state += other; }
  static typename Sum<V>::State result(State state) {
    const auto sum = static_cast<typename Sum<V>::State>(state);
    if (sum != state) throwSumOverflow();
    return sum;
  }
};

template <class V>
struct Mean {
  static_assert(std::is_arithmetic_v<V>, "mean needs numbers");
  static constexpr bool ignoresOrder = true;
  struct State {
    std::conditional_t<std::is_integral_v<V>, __int128_t, double> sum = 0;
    std::int64_t count = 0;
    friend WEIR_FIELDS(State, sum, count);
  };
  static void add(State& state, V value, Arrival) { merge(state, {value, 1}); }
  static void remove(State& state, V value)
    requires std::is_integral_v<V>
  {
    state.sum -= value;
    --state.count;
  }
  static void merge(State& state, const State& other) {
    state.sum += other.sum;
    state.count += other.count;
  }
  static double result(const State& state) {
    return static_cast<double>(state.sum) / static_cast<double>(state.count);
  }
};

/// The sum of squared distances from the mean, which stays exact at zero for equal values.
template <class V>
struct Moments {
  static_assert(std::is_arithmetic_v<V>, "a variance or standard deviation needs numbers");
  static constexpr bool ignoresOrder = true;
  struct State {
    double count = 0, mean = 0, squares = 0;
    friend WEIR_FIELDS(State, count, mean, squares);
  };
  static void add(State& state, V value, Arrival) {
    const auto number = static_cast<double>(value);
    // A single value's spread is zero, unless it is not finite.
    merge(state, {1, number, number * 0});
  }
  static void merge(State& state, const State& other) {
    if (state.count == 0) {
      state = other;
    } else if (other.count != 0) {
      const double distance = other.mean - state.mean;
      const double share = other.count / (state.count + other.count);
      state.squares += other.squares + distance * distance * state.count * share;
      state.mean += distance * share;
      state.count += other.count;
    }
  }
};

template <class V>
struct SampleStddev : Moments<V> {
  static constexpr bool total = true;
  static std::optional<double> result(const typename Moments<V>::State& state) {
    if (state.count < 2) return std::nullopt;
    return std::sqrt(state.squares / (state.count - 1));
  }
};

template <class V>
struct PopulationStddev : Moments<V> {
  static double result(const typename Moments<V>::State& state) {
    return std::sqrt(state.squares / state.count);
  }
};

template <class V>
struct SampleVariance : Moments<V> {
  static constexpr bool total = true;
  static std::optional<double> result(const typename Moments<V>::State& state) {
    if (state.count < 2) return std::nullopt;
    return state.squares / (state.count - 1);
  }
};

template <class V>
struct PopulationVariance : Moments<V> {
  static double result(const typename Moments<V>::State& state) {
    // Adding 0 makes a zero positive.
    return state.squares / state.count + 0.0;
  }
};

/// Whether `a` takes the place of `b` as the least or greatest. A NaN wins, as it does in a sum.
template <bool Greatest>
bool beats(const auto& a, const auto& b) {
  const bool ahead = Greatest ? b < a : a < b;
  if constexpr (std::is_floating_point_v<std::decay_t<decltype(a)>>) {
    return ahead || (std::isnan(a) && !std::isnan(b));
  } else {
    return ahead;
  }
}

template <class V, bool Greatest>
struct Extreme {
  /// Of values that tie and yet differ, it keeps the first.
  static constexpr bool ignoresOrder = std::three_way_comparable<V, std::strong_ordering>;
  using State = std::optional<V>;
  static void add(State& state, const auto& value, Arrival) {
    if (!state || beats<Greatest>(value, *state)) state = value;
  }
  static void merge(State& state, const State& other) {
    if (other) add(state, *other, {});
  }
  static V result(const State& state) { return state.value_or(V{}); }
};

/// Numbers start from the far end of their range, so they need no flag and no branch.
template <class V, bool Greatest>
  requires std::is_arithmetic_v<V>
struct Extreme<V, Greatest> {
  static constexpr bool ignoresOrder = true;
  using Limits = std::numeric_limits<V>;
  static constexpr V start() {
    if constexpr (Limits::has_infinity) {
      return Greatest ? -Limits::infinity() : Limits::infinity();
    } else {
      return Greatest ? Limits::lowest() : Limits::max();
    }
  }
  struct State {
    V value = start();
    friend WEIR_FIELDS(State, value);
  };
  static void add(State& state, V value, Arrival) {
    state.value = Greatest ? std::max(state.value, value) : std::min(state.value, value);
    if constexpr (std::is_floating_point_v<V>) {
      if (std::isnan(value)) [[unlikely]] {
        state.value = value;
      }
    }
  }
  static void merge(State& state, State other) { add(state, other.value, {}); }
  static V result(State state) { return state.value; }
};

template <class V>
using Min = Extreme<V, false>;
template <class V>
using Max = Extreme<V, true>;

template <class V, bool Latest>
struct Endmost {
  struct State {
    /// One more than the value's arrival, so that zero means none.
    Arrival place = 0;
    V value{};
    friend WEIR_FIELDS(State, place, value);
  };
  static void add(State& state, const auto& value, Arrival arrival) {
    if (state.place == 0 || beats<Latest>(arrival + 1, state.place)) {
      state.place = arrival + 1;
      state.value = value;
    }
  }
  static void merge(State& state, const State& other) {
    if (other.place != 0) add(state, other.value, other.place - 1);
  }
  static V result(const State& state) { return state.value; }
};

template <class V>
using First = Endmost<V, false>;
template <class V>
using Last = Endmost<V, true>;

template <class V>
struct Collect {
  static constexpr bool total = true;
  static constexpr bool grows = true;
  using State = std::vector<std::pair<Arrival, V>>;
  static void add(State& state, const auto& value, Arrival arrival) {
    state.emplace_back(arrival, value);
  }
  static void merge(State& state, const State& other) {
    if (other.empty()) return;
    const auto earlier = [](const auto& a, const auto& b) { return a.first < b.first; };
    const auto middle = state.insert(state.end(), other.begin(), other.end());
    std::inplace_merge(std::upper_bound(state.begin(), middle, *middle, earlier), middle,
                       state.end(), earlier);
  }
  static std::vector<V> result(const State& state) {
    std::vector<V> values;
    values.reserve(state.size());
    for (const auto& entry : state) values.push_back(entry.second);
    return values;
  }
};

template <class V>
struct CountDistinct {
  static constexpr bool total = true, grows = true, ignoresOrder = true;
  /// A set: the values, and an open-addressing index of their positions from 1. Unlike a
  /// `KeyTable` it can be copied, and costs nothing while empty.
  struct State {
    std::vector<V> values;
    std::vector<std::size_t> index;
    friend WEIR_FIELDS(State, values, index);
  };
  static void add(State& state, const auto& value, Arrival) {
    if (state.values.size() * 2 >= state.index.size()) grow(state);
    std::size_t& position = find(state, value);
    if (position != 0) return;
    state.values.emplace_back(value);
    position = state.values.size();
  }
  static void merge(State& state, const State& other) {
    for (const V& value : other.values) add(state, value, {});
  }
  static std::int64_t result(const State& state) { return std::ssize(state.values); }

 private:
  static std::size_t& find(State& state, const auto& value) {
    const std::size_t mask = state.index.size() - 1;
    for (std::size_t at = hashKey(value) >> std::countl_zero(mask);; at = (at + 1) & mask) {
      std::size_t& position = state.index[at];
      if (position == 0 || sameKey<V>(state.values[position - 1], value)) return position;
    }
  }
  static void grow(State& state) {
    state.index.assign(std::bit_ceil(state.values.size() * 2 + 8), 0);
    for (std::size_t i = 0; i < state.values.size(); ++i) find(state, state.values[i]) = i + 1;
  }
};

}  // namespace weir::detail
