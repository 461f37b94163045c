#include "runtime/time/jump_guard.h"

#include "weir/core/checkpoint.h"

namespace weir::detail {

JumpGuard::JumpGuard(const EventTimeOptions& options)
    : behind_(options.lag + tick),
      limit_(options.jumpLimit.value_or(Duration::max())),
      confirmations_(options.jumpLimit ? options.jumpConfirmations : 1) {}

Timestamp JumpGuard::watermarkAt(Timestamp claim) const {
  const Timestamp likely = likelyWatermark();
  return watermark_ == minTime && isBeyondLimit(likely, claim) ? minTime : likely;
}

Timestamp JumpGuard::judge(Timestamp claim) {
  raiseTo(watermarkAt(claim));
  if (watermark_ == minTime && confirmations_ > 1) {
    leastSuspect_ = claim;
    suspects_ = 1;
    return watermark_;
  }
  if (watermark_ == minTime || isBeyondLimit(claim, watermark_)) {
    leastSuspect_ = std::min(leastSuspect_, claim);
    if (suspects_++ < confirmations_ - 1) return watermark_;
    watermark_ = std::max(watermark_, leastSuspect_);
  }
  believe(isBeyondLimit(claim, watermark_) ? watermark_ : std::max(watermark_, claim));
  return watermark_;
}

SavedGuard JumpGuard::save() const {
  return {timeOf(watermark_), timeOf(leastSuspect_), suspects_};
}

void JumpGuard::load(const SavedGuard& saved) {
  checkLoaded(saved.suspects_ >= 0 && saved.suspects_ < INT64_MAX && saved.greatest_ != maxTime &&
              saved.hasSuspects() == (saved.leastSuspect_ != maxTime));
  believe(claimOf(saved.greatest_));
  if (!saved.hasSuspects()) return;
  leastSuspect_ = claimOf(saved.leastSuspect_);
  suspects_ = saved.suspects_;
}

}  // namespace weir::detail
