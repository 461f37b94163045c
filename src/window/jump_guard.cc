#include "weir/window/detail/jump_guard.h"

#include <algorithm>

#include "weir/core/error.h"

namespace weir {

JumpGuard::JumpGuard(Duration limit, std::int64_t confirmations)
    : limit_(limit), confirmations_(confirmations) {
  if (limit <= Duration{} || confirmations < 1) {
    throw UsageError("jumpLimit and jumpConfirmations must be positive");
  }
}

Timestamp JumpGuard::add(Timestamp time) {
  const auto believable = [&] { return time <= saturatingAdd(greatest_, limit_); };
  if (greatest_ == minTime) greatest_ = time;
  if (!believable()) {
    leastSuspect_ = std::min(leastSuspect_, time);
    if (++suspects_ < confirmations_) return greatest_;
    greatest_ = leastSuspect_;
  }
  suspects_ = 0;
  leastSuspect_ = maxTime;
  if (believable()) greatest_ = std::max(greatest_, time);
  return greatest_;
}

}  // namespace weir
