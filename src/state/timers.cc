#include "state/timers.h"

#include <utility>

namespace weir::detail {

void KeyTimers::copyTo(std::vector<Timestamp>& times) const {
  times.clear();
  if (!empty()) times.push_back(first_);
  if (later_) times.insert(times.end(), later_->begin(), later_->end());
}

void KeyTimers::addAnother(Timestamp time) {
  if (time == first_) return;
  if (!later_) later_ = std::make_unique<std::set<Timestamp>>();
  later_->insert(later_->end(), time < first_ ? std::exchange(first_, time) : time);
}

void KeyTimers::remove(Timestamp time) {
  if (time != first_) {
    if (later_) later_->erase(time);
  } else if (later_ && !later_->empty()) {
    first_ = *later_->begin();
    later_->erase(later_->begin());
  } else {
    clear();
  }
}

}  // namespace weir::detail
