#include "runtime/warnings.h"

#include <algorithm>

namespace weir::detail {

bool Warnings::add(const std::string& message) {
  const std::lock_guard lock(mutex_);
  if (std::find(kept_.begin(), kept_.end(), message) != kept_.end()) return false;
  if (kept_.size() == 2 * keptAtEachEnd) {
    kept_.erase(kept_.begin() + keptAtEachEnd);
    ++leftOut_;
  }
  kept_.push_back(message);
  return true;
}

std::vector<std::string> Warnings::list() const {
  const std::lock_guard lock(mutex_);
  std::vector<std::string> all = kept_;
  if (leftOut_ > 0) {
    all.insert(all.begin() + keptAtEachEnd,
               "warnings left out of the report: " + std::to_string(leftOut_));
  }
  return all;
}

}  // namespace weir::detail
