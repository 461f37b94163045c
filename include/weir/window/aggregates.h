#pragma once

// The built-in aggregates. A *selector* is a pointer to a member or a function of the tuple;
// without one, the tuple itself is the value. A selector may return a `std::optional`: missing
// values are left out, and a window with no other has a missing result (or a count of 0, or an
// empty list).
// `.as("name")` on any of them names its column.

#include <functional>
#include <utility>

#include "weir/window/aggregate.h"
#include "weir/window/detail/covariances.h"
#include "weir/window/detail/distinct_sketch.h"
#include "weir/window/detail/percentiles.h"
#include "weir/window/detail/selection.h"
#include "weir/window/detail/tallies.h"

namespace weir {

/// The number of tuples, or of values that are not missing, as a `std::int64_t`.
template <class Selector = detail::Always>
detail::UnboundFold<detail::Count, Selector> count(Selector selector = {}) {
  return {"count", std::move(selector)};
}

/// The number of tuples for which `predicate` is true.
template <class Predicate>
detail::UnboundFold<detail::CountTrue, Predicate> countIf(Predicate predicate) {
  return {"count_if", std::move(predicate)};
}

/// Integers add up in 64 bits, and an overflow is a `DataError`. Floats add up as `double`.
template <class Selector = std::identity>
detail::UnboundFold<detail::Sum, Selector> sum(Selector selector = {}) {
  return {"sum", std::move(selector)};
}

/// The least value by `<`; NaN if there is one.
template <class Selector = std::identity>
detail::UnboundFold<detail::Min, Selector> min(Selector selector = {}) {
  return {"min", std::move(selector)};
}

/// The greatest value by `<`; NaN if there is one.
template <class Selector = std::identity>
detail::UnboundFold<detail::Max, Selector> max(Selector selector = {}) {
  return {"max", std::move(selector)};
}

/// The arithmetic mean of numbers, as a `double`.
template <class Selector = std::identity>
detail::UnboundFold<detail::Mean, Selector> mean(Selector selector = {}) {
  return {"mean", std::move(selector)};
}

/// The sample standard deviation, as a `std::optional<double>`: one value has none.
template <class Selector = std::identity>
detail::UnboundFold<detail::SampleStddev, Selector> stddev(Selector selector = {}) {
  return {"stddev", std::move(selector)};
}

/// The standard deviation with the count as divisor, as a `double`.
template <class Selector = std::identity>
detail::UnboundFold<detail::PopulationStddev, Selector> populationStddev(Selector selector = {}) {
  return {"population_stddev", std::move(selector)};
}

/// The sample variance, as a `std::optional<double>`: one value has none.
template <class Selector = std::identity>
detail::UnboundFold<detail::SampleVariance, Selector> variance(Selector selector = {}) {
  return {"variance", std::move(selector)};
}

/// The variance with the count as divisor, as a `double`.
template <class Selector = std::identity>
detail::UnboundFold<detail::PopulationVariance, Selector> populationVariance(
    Selector selector = {}) {
  return {"population_variance", std::move(selector)};
}

/// The sample covariance over the tuples that have both numbers, as a `std::optional<double>`: one
/// tuple has none.
template <class X, class Y>
detail::UnboundFold<detail::SampleCovariance, detail::Paired<X, Y>> covariance(X x, Y y) {
  return {"covariance", {std::move(x), std::move(y)}};
}

/// The covariance with the count as divisor, as a `double`.
template <class X, class Y>
detail::UnboundFold<detail::PopulationCovariance, detail::Paired<X, Y>> populationCovariance(X x,
                                                                                             Y y) {
  return {"population_covariance", {std::move(x), std::move(y)}};
}

/// Pearson's correlation over the tuples that have both numbers, as a `std::optional<double>`. It
/// is missing if either number never varies.
template <class X, class Y>
detail::UnboundFold<detail::Correlation, detail::Paired<X, Y>> correlation(X x, Y y) {
  return {"correlation", {std::move(x), std::move(y)}};
}

/// The middle one of numbers, or the mean of the middle two, as a `double`; NaN if there is one.
/// It keeps every value.
template <class Selector = std::identity>
detail::UnboundFold<detail::Percentile, Selector> median(Selector selector = {}) {
  return {"median", std::move(selector)};
}

/// The number at `fraction` of the way from the first to the last in sorted order, interpolated
/// between its neighbours, as a `double`; NaN if there is one. It keeps every value. Throws
/// `UsageError` unless the fraction is from 0 to 1.
template <class Selector>
detail::UnboundPercentile<detail::Percentile, Selector> percentile(Selector selector,
                                                                   double fraction) {
  return {"p", std::move(selector), detail::checkedFraction(fraction)};
}
template <class Selector = std::identity>
auto percentile(double fraction) {
  return percentile(Selector(), fraction);
}

/// The `percentile` of the numbers once each is rounded to 7 significant bits, which moves it by
/// 0.79% at most. It keeps a count for each rounded number: up to 64 for each power of two.
template <class Selector>
detail::UnboundPercentile<detail::ApproxPercentile, Selector> approxPercentile(Selector selector,
                                                                               double fraction) {
  return {"approx_p", std::move(selector), detail::checkedFraction(fraction)};
}
template <class Selector = std::identity>
auto approxPercentile(double fraction) {
  return approxPercentile(Selector(), fraction);
}

/// The value that arrived first, whatever its event time.
template <class Selector = std::identity>
detail::UnboundFold<detail::First, Selector> first(Selector selector = {}) {
  return {"first", std::move(selector)};
}

/// The value that arrived last, whatever its event time.
template <class Selector = std::identity>
detail::UnboundFold<detail::Last, Selector> last(Selector selector = {}) {
  return {"last", std::move(selector)};
}

/// What `pick` selects from the tuple with the least `by`; of equals, the first to arrive.
template <class By, class Pick = std::identity>
detail::UnboundArgExtreme<By, Pick, false> argMin(By by, Pick pick = {}) {
  return {std::move(by), std::move(pick)};
}

/// What `pick` selects from the tuple with the greatest `by`; of equals, the first to arrive.
template <class By, class Pick = std::identity>
detail::UnboundArgExtreme<By, Pick, true> argMax(By by, Pick pick = {}) {
  return {std::move(by), std::move(pick)};
}

/// The different values that `pick` selects from the tuples with the least `by`, oldest first.
template <class By, class Pick>
auto collectArgMin(By by, Pick pick) {
  return detail::UnboundFold<detail::CollectArgMin, detail::Scored<By, Pick>>{
      "collect_arg_min", {std::move(by), std::move(pick)}};
}

/// Likewise, with the greatest `by`.
template <class By, class Pick>
auto collectArgMax(By by, Pick pick) {
  return detail::UnboundFold<detail::CollectArgMax, detail::Scored<By, Pick>>{
      "collect_arg_max", {std::move(by), std::move(pick)}};
}

/// How many values equal the least.
template <class Selector = std::identity>
detail::UnboundFold<detail::MinCount, Selector> minCount(Selector selector = {}) {
  return {"min_count", std::move(selector)};
}

/// How many values equal the greatest.
template <class Selector = std::identity>
detail::UnboundFold<detail::MaxCount, Selector> maxCount(Selector selector = {}) {
  return {"max_count", std::move(selector)};
}

/// The different values in a `std::vector`, oldest first. In a sliding policy window a value keeps
/// its place for as long as the window has it.
template <class Selector = std::identity>
detail::UnboundFold<detail::CollectDistinct, Selector> collectDistinct(Selector selector = {}) {
  return {"collect_distinct", std::move(selector)};
}

/// How often each of those occurs, in the same order.
template <class Selector = std::identity>
detail::UnboundFold<detail::CountByDistinct, Selector> countByDistinct(Selector selector = {}) {
  return {"count_by_distinct", std::move(selector)};
}

/// The exact number of different values, which may be of any type that can be a key.
template <class Selector = std::identity>
detail::UnboundFold<detail::CountDistinct, Selector> countDistinct(Selector selector = {}) {
  return {"count_distinct", std::move(selector)};
}

/// An estimate of `countDistinct` in at most 16 KiB, with a standard error of 0.81%. Up to 1,024
/// values it is nearly always exact.
template <class Selector = std::identity>
detail::UnboundFold<detail::ApproxCountDistinct, Selector> approxCountDistinct(
    Selector selector = {}) {
  return {"approx_count_distinct", std::move(selector)};
}

/// The values in a `std::vector`, in order of arrival.
template <class Selector = std::identity>
detail::UnboundFold<detail::Collect, Selector> collect(Selector selector = {}) {
  return {"collect", std::move(selector)};
}

}  // namespace weir
