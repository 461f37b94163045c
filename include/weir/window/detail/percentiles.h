#pragma once

// Folds that give the value at some place in the sorted order of numbers.

#include <type_traits>
#include <vector>

#include "weir/window/aggregate.h"

namespace weir::detail {

/// The value at `fraction` of the way from the first to the last in sorted order, interpolated
/// between neighbours. It is NaN if any value is, and 0 if there is none.
double percentileOf(std::vector<double> values, double fraction);

/// Keeps the values as they come, and selects among them for each result.
template <class V>
struct Percentile {
  static_assert(std::is_arithmetic_v<V>, "a median or percentile needs numbers");
  static constexpr bool grows = true;
  using State = std::vector<double>;

  static void add(State& state, V value, Arrival) { state.push_back(static_cast<double>(value)); }
  static void merge(State& state, const State& other) {
    state.insert(state.end(), other.begin(), other.end());
  }
  static double result(const State& state) { return percentileOf(state, 0.5); }
};

}  // namespace weir::detail
