#pragma once

// Folds that give the value at some place in the sorted order of numbers.

#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "weir/window/detail/selection.h"
#include "weir/window/detail/sorted_counts.h"
#include "weir/window/detail/tallies.h"

namespace weir::detail {

/// Throws `UsageError` unless it is from 0 to 1.
double checkedFraction(double fraction);
/// For a column's name: "95" for 0.95, and "99_9" for 0.999.
std::string percentName(double fraction);

/// The value at `fraction` of the way from the first to the last in sorted order, interpolated
/// between neighbours. It is NaN if any value is, and 0 if there is none.
double percentileOf(std::vector<double> values, double fraction);
double percentileOf(const SortedCounts& values, double fraction);

/// The nearest number of 7 significant bits. It is off by no more than 1/128 of `value`.
double bucketOfNumber(double value);

/// Keeps the values as they come, and selects among them for each result.
template <class V>
struct Percentile {
  static_assert(std::is_arithmetic_v<V>, "a median or percentile needs numbers");
  static constexpr bool grows = true, ignoresOrder = true, scansForResult = true;
  using State = std::vector<double>;
  double fraction = 0.5;

  static void add(State& state, V value, Arrival) { state.push_back(static_cast<double>(value)); }
  static void merge(State& state, const State& other) {
    state.insert(state.end(), other.begin(), other.end());
  }
  double result(const State& state) const { return percentileOf(state, fraction); }
};

/// Keeps the values in order. With `Rounded` it counts them in buckets that widen with their size.
template <class V, bool Rounded>
struct SortedPercentile {
  static_assert(std::is_arithmetic_v<V>, "a median or percentile needs numbers");
  static constexpr bool grows = true, ignoresOrder = true;
  using State = SortedCounts;
  double fraction = 0.5;

  static void add(State& state, V value, Arrival) { state.add({numberOf(value), 1}); }
  static void remove(State& state, V value) { state.remove(numberOf(value)); }
  static void merge(State& state, const State& other) { state.merge(other); }
  double result(const State& state) const { return percentileOf(state, fraction); }

 private:
  static double numberOf(V value) {
    return Rounded ? bucketOfNumber(static_cast<double>(value)) : static_cast<double>(value);
  }
};

template <class V>
using ApproxPercentile = SortedPercentile<V, true>;

template <class V>
struct Removing<Percentile<V>> {
  using Type = SortedPercentile<V, false>;
  static Type of(const Percentile<V>& fold) { return {fold.fraction}; }
};

/// A `FoldOver` of one of these folds.
template <class T, template <class> class Fold, bool MayBeEmpty, class Selector>
FoldOver<T, Selector, Fold, MayBeEmpty> foldAtFraction(const Selector& selector, double fraction) {
  using Plain = Fold<Present<Selected<Selector, T>>>;
  return {{Plain{checkedFraction(fraction)}}, selector};
}

template <template <class> class Fold, class Selector>
struct UnboundPercentile {
  const char* function;
  Selector selector;
  double fraction;
  std::string name;

  /// Names the result's column.
  UnboundPercentile as(std::string column) const {
    return {function, selector, fraction, std::move(column)};
  }

  template <class T, bool MayBeEmpty>
  auto bind() const {
    const std::string full = function + percentName(fraction);
    return NamedFold<FoldOver<T, Selector, Fold, MayBeEmpty>>{
        foldAtFraction<T, Fold, MayBeEmpty>(selector, fraction),
        columnName<T>(name, full.c_str(), selector)};
  }
};

}  // namespace weir::detail
