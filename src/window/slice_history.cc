#include "weir/window/detail/slice_history.h"

#include <algorithm>

namespace weir::detail {

void sortAfter(BirthOrder& order, std::size_t sorted) {
  const auto firstNew = order.begin() + static_cast<std::ptrdiff_t>(sorted);
  std::sort(firstNew, order.end());
  std::inplace_merge(order.begin(), firstNew, order.end());
}

}  // namespace weir::detail
