#include "weir/core/detail/ordered_table.h"

#include <algorithm>

namespace weir::detail {

void sortByBirth(Log& log) {
  if (!std::ranges::is_sorted(log, {}, &LogEntry::birth))
    std::ranges::sort(log, {}, &LogEntry::birth);
}

}  // namespace weir::detail
