#include "weir/operators/any_policy_window.h"

#include <string>

#include "weir/core/error.h"

namespace weir::detail {

WindowShape::WindowShape() = default;
WindowShape::WindowShape(const WindowShape& other) = default;
WindowShape& WindowShape::operator=(const WindowShape& other) = default;
WindowShape::~WindowShape() = default;

void WindowShape::set(weir::Count tuples) {
  policy = Policy::Count;
  size = tuples.tuples;
}

void WindowShape::set(Time time) {
  policy = Policy::Time;
  size = time.period.count();
}

void WindowShape::set(Punct /*punct*/) { policy = Policy::Punct; }

void WindowShape::set(const TimeInterval& interval) {
  policy = Policy::Panes;
  panes = interval;
}

void WindowShape::slideBy(weir::Count trigger) {
  slides = true;
  if (trigger.tuples == 1) return;
  throw UsageError(
      "the sliding window of a sort or a join fires at every tuple, so its trigger "
      "must be a count of 1, not " +
      std::to_string(trigger.tuples));
}

}  // namespace weir::detail
