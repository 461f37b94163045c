#include "runtime/time/stamper.h"

#include <algorithm>

namespace weir::detail {

bool Stamper::correct(RawBatch& batch) {
  if (batch.size == 0) return false;
  if (partition_ != nullptr) {
    stampAgain(batch, *partition_);
    return true;
  }
  hasLostTrack_ = true;
  if (!options_.jumpLimit) return false;
  guard_.raiseTo(watermark_.load(std::memory_order_relaxed));
  if (passes(batch)) return false;
  stampAgain(batch, guard_);
  return true;
}

JumpGuard& Stamper::guard() {
  guard_.raiseTo(watermark_.load(std::memory_order_relaxed));
  return guard_;
}

void Stamper::setPartition(JumpGuard* guard, Timestamp others) {
  partition_ = guard;
  others_ = others;
}

SavedGuard Stamper::save() const {
  JumpGuard now = guard_;
  now.raiseTo(watermark_);
  return now.save();
}

void Stamper::load(const SavedGuard& saved) {
  guard_.load(saved);
  hasLostTrack_ = false;
}

/// Only a batch that spans more than the limit needs a look at each tuple.
bool Stamper::passes(const RawBatch& batch) const {
  const Timeline& line = batch.timeline;
  if (ceiling_ != maxTime) return false;
  if (guard_.trusts(line.after)) return true;
  // What is left of a batch may still have the watermarks of a suspect that was before it.
  const Timestamp floor = guard_.watermark();
  if (!guard_.trusts(floor) || line.watermarks[0] > floor) return false;
  bool jumps = false;
  for (std::size_t i = 0; i < batch.size; ++i) {
    jumps |=
        guard_.isBeyondLimit(guard_.claimOf(line.times[i]), std::max(floor, line.watermarks[i]));
  }
  return !jumps;
}

void Stamper::stampAgain(RawBatch& batch, JumpGuard& guard) {
  const Timestamp* const times = batch.timeline.times;
  watermarks_.resize(batch.size);
  for (std::size_t i = 0; i < batch.size; ++i) {
    const Timestamp claim = guard.claimOf(std::min(times[i], ceiling_));
    watermarks_[i] = std::min(guard.watermarkAt(claim), others_);
    if (ceiling_ != minTime) guard.add(claim);
  }
  batch.timeline = {times, watermarks_.data(), minTime, std::min(guard.watermark(), others_)};
}

}  // namespace weir::detail
