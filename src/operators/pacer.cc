#include "weir/operators/detail/pacer.h"

#include <algorithm>
#include <cmath>

namespace weir::detail {
namespace {

constexpr Duration timerLateness = std::chrono::milliseconds(10);
/// A century, which leaves room in a `Timestamp`.
constexpr double intervalMax = 3e18;

}  // namespace

Pacer::Pacer(double nanosecondsApart, Duration slack)
    : interval_(std::min(nanosecondsApart, intervalMax)), slack_(std::max(slack, timerLateness)) {}

void Pacer::take(Timestamp now) {
  const Timestamp turn = due_ == minTime ? now : std::max(due_, saturatingAdd(now, -slack_));
  double whole = 0;
  fraction_ = std::modf(fraction_ + interval_, &whole);
  due_ = saturatingAdd(turn, Duration(static_cast<std::int64_t>(whole)));
}

Checkpoint& operator<<(Checkpoint& out, const Pacer& pacer) {
  return out << pacer.due_ << pacer.fraction_;
}

Checkpoint& operator>>(Checkpoint& in, Pacer& pacer) { return in >> pacer.due_ >> pacer.fraction_; }

}  // namespace weir::detail
