#include "weir/core/detail/ordered_table.h"

#include <algorithm>

namespace weir::detail {

std::size_t countBefore(const Log& log, std::uint64_t birth) {
  if (birth == UINT64_MAX) return log.size();
  return std::ranges::lower_bound(log, birth, {}, &LogEntry::birth) - log.begin();
}

void sortByBirth(Log& log) {
  if (!std::ranges::is_sorted(log, {}, &LogEntry::birth))
    std::ranges::sort(log, {}, &LogEntry::birth);
}

}  // namespace weir::detail
