#include "sql/build/flow.h"

#include <algorithm>

namespace weir::sql {

void Flow::loseTimes(const std::string& why, std::optional<ColumnId> kept) {
  for (auto entry = times.begin(); entry != times.end();) {
    auto& [column, time] = *entry;
    time.isDeclared = false;
    const std::optional<TimeOffset> offset = time.knownOffset();
    if (kept && offset) time.behind = std::max(-offset->lower, Duration{});
    const bool isLost = !kept || (column != kept && !time.isProcessing && !offset);
    if (isLost) lostTimes[column] = why;
    entry = isLost ? times.erase(entry) : std::next(entry);
  }
  windows.reset();
  sameWindows.clear();
}

bool Flow::chooseWindows(const ColumnSet& keys) {
  const auto fits = [&](const WindowColumns& own) {
    return keys.contains(own.start) && keys.contains(own.end);
  };
  if (!windows || fits(*windows)) return windows.has_value();
  const auto other = std::ranges::find_if(sameWindows, fits);
  if (other == sameWindows.end()) return false;
  other->isCurrent = windows->isCurrent;
  std::swap(*windows, *other);
  return true;
}

std::vector<WindowColumns> Flow::allWindows() const {
  if (!windows) return {};
  std::vector all{*windows};
  all.insert(all.end(), sameWindows.begin(), sameWindows.end());
  return all;
}

}  // namespace weir::sql
