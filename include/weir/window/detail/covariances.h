#pragma once

// Folds over pairs of numbers.

#include <optional>
#include <utility>

#include "weir/core/fields.h"
#include "weir/window/aggregate.h"

namespace weir::detail {

/// Sums of the products of distances from the means, which lose nothing to a large mean.
struct PairMoments {
  double count = 0, meanX = 0, meanY = 0, squaresX = 0, squaresY = 0, products = 0;

  void add(double x, double y);
  void merge(const PairMoments& other);
  /// Missing if either number never varies.
  std::optional<double> correlation() const;
  friend WEIR_FIELDS(PairMoments, count, meanX, meanY, squaresX, squaresY, products);
};

struct PairFold {
  static constexpr bool ignoresOrder = true;
  using State = PairMoments;
  static void add(State& state, const std::pair<double, double>& pair, Arrival) {
    state.add(pair.first, pair.second);
  }
  static void merge(State& state, const State& other) { state.merge(other); }
};

template <class Pair>
struct SampleCovariance : PairFold {
  static constexpr bool total = true;
  static std::optional<double> result(const State& state) {
    if (state.count < 2) return std::nullopt;
    return state.products / (state.count - 1);
  }
};

template <class Pair>
struct PopulationCovariance : PairFold {
  static double result(const State& state) { return state.products / state.count; }
};

template <class Pair>
struct Correlation : PairFold {
  static constexpr bool total = true;
  static std::optional<double> result(const State& state) { return state.correlation(); }
};

}  // namespace weir::detail
