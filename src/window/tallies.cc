#include "weir/window/detail/tallies.h"

namespace weir::detail {

void sortByArrival(std::vector<std::pair<Arrival, const void*>>& things) {
  const auto earlier = [](const auto& a, const auto& b) { return a.first < b.first; };
  // Only a merge disturbs the order.
  if (!std::is_sorted(things.begin(), things.end(), earlier)) {
    std::sort(things.begin(), things.end(), earlier);
  }
}

}  // namespace weir::detail
