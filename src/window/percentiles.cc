#include "weir/window/detail/percentiles.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

namespace weir::detail {
namespace {

constexpr double notANumber = std::numeric_limits<double>::quiet_NaN();

/// A place among sorted values: `share` of the way from the one at `rank` to the next.
struct SortedPlace {
  SortedPlace(std::int64_t count, double fraction) {
    const double exact = static_cast<double>(count - 1) * fraction;
    rank = static_cast<std::int64_t>(exact);
    share = exact - static_cast<double>(rank);
  }

  /// Adding 0 makes one result of both zeros, which are in no order.
  double between(double low, double high) const {
    return std::clamp(low * (1 - share) + high * share, low, high) + 0.0;
  }

  std::int64_t rank;
  double share;
};

}  // namespace

double percentileOf(std::vector<double> values, double fraction) {
  if (values.empty()) return 0;
  if (std::ranges::any_of(values, [](double value) { return std::isnan(value); }))
    return notANumber;
  const SortedPlace place(std::ssize(values), fraction);
  const auto low = values.begin() + place.rank;
  std::nth_element(values.begin(), low, values.end());
  if (place.share == 0) return *low + 0.0;
  return place.between(*low, *std::min_element(low + 1, values.end()));
}

}  // namespace weir::detail
