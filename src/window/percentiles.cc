#include "weir/window/detail/percentiles.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <limits>
#include <sstream>

#include "weir/core/error.h"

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

double checkedFraction(double fraction) {
  if (fraction >= 0 && fraction <= 1) return fraction;
  std::ostringstream text;
  text << "a percentile's fraction must be from 0 to 1, not " << fraction;
  throw UsageError(text.str());
}

std::string percentName(double fraction) {
  std::array<char, 16> digits{};
  const auto written = std::to_chars(digits.data(), digits.data() + digits.size(),
                                     fraction * 100 + 0.0, std::chars_format::fixed, 8);
  std::string name(digits.data(), written.ptr);
  name.erase(name.find_last_not_of('0') + 1);
  if (name.back() == '.') name.pop_back();
  std::ranges::replace(name, '.', '_');
  return name;
}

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

double percentileOf(const SortedCounts& values, double fraction) {
  if (values.total() == 0) return 0;
  if (std::isnan(values.at(values.total() - 1).value)) return notANumber;
  const SortedPlace place(values.total(), fraction);
  const double low = values.at(place.rank).value;
  return place.share == 0 ? low : place.between(low, values.at(place.rank + 1).value);
}

double bucketOfNumber(double value) {
  if (value == 0 || !std::isfinite(value)) return value;
  // A subnormal number has its first significant bit lower down.
  if (!std::isnormal(value)) return bucketOfNumber(value * 0x1p64) * 0x1p-64;
  constexpr std::uint64_t unit = std::uint64_t{1} << (std::numeric_limits<double>::digits - 7);
  const auto bits = std::bit_cast<std::uint64_t>(value);
  const auto nearest = std::bit_cast<double>((bits + unit / 2) & -unit);
  return std::isfinite(nearest) ? nearest : std::bit_cast<double>(bits & -unit);
}

}  // namespace weir::detail
