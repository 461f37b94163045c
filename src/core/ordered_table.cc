#include "weir/core/detail/ordered_table.h"

#include <algorithm>

namespace weir::detail {

void mergeByBirth(Log& log, std::size_t size) {
  std::inplace_merge(log.begin(), log.begin() + static_cast<std::ptrdiff_t>(size), log.end(),
                     [](const LogEntry& a, const LogEntry& b) { return a.birth < b.birth; });
}

}  // namespace weir::detail
