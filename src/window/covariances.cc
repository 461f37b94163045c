#include "weir/window/detail/covariances.h"

#include <algorithm>
#include <cmath>

namespace weir::detail {

// A single pair's spread is zero, unless it is not finite.
void PairMoments::add(double x, double y) { merge({1, x, y, x * 0, y * 0, x * 0 + y * 0 + 0.0}); }

void PairMoments::merge(const PairMoments& other) {
  if (count == 0) {
    *this = other;
  } else if (other.count != 0) {
    const double distanceX = other.meanX - meanX, distanceY = other.meanY - meanY;
    const double share = other.count / (count + other.count), weight = count * share;
    squaresX += other.squaresX + distanceX * distanceX * weight;
    squaresY += other.squaresY + distanceY * distanceY * weight;
    products += other.products + distanceX * distanceY * weight;
    meanX += distanceX * share;
    meanY += distanceY * share;
    count += other.count;
  }
}

std::optional<double> PairMoments::correlation() const {
  if (count < 2 || squaresX == 0 || squaresY == 0) return std::nullopt;
  // One root makes a straight line give exactly 1 more often, but the product may leave the range.
  const double both = squaresX * squaresY;
  const double scale =
      std::isnormal(both) ? std::sqrt(both) : std::sqrt(squaresX) * std::sqrt(squaresY);
  return std::clamp(products / scale, -1.0, 1.0);
}

}  // namespace weir::detail
