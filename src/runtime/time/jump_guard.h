#pragma once

#include <algorithm>
#include <cstdint>

#include "weir/core/fields.h"
#include "weir/core/time.h"
#include "weir/runtime/event_time_options.h"

namespace weir::detail {

/// What a `JumpGuard` saves. The names of the members are part of the state's format.
struct SavedGuard {
  /// The greatest time that is believed, and the least of those in a row that are not.
  Timestamp greatest_ = minTime, leastSuspect_ = maxTime;
  std::int64_t suspects_ = 0;

  /// Otherwise the watermark tells all.
  bool hasSuspects() const { return suspects_ > 0; }
  bool operator==(const SavedGuard&) const = default;

  friend WEIR_FIELDS(SavedGuard, greatest_, leastSuspect_, suspects_);
};

/// Follows the watermark of a stream or partition, but is not fooled by a clock that runs fast. It
/// looks at the times alone, so a replay gives the same answer.
///
/// It is given each tuple's *claim*: the watermark that the tuple would cause if it were believed.
/// A claim beyond the limit is a suspect. Enough suspects in a row move the watermark to the least
/// of them. The first claim is a suspect until one follows that is not far behind it.
class JumpGuard {
 public:
  explicit JumpGuard(const EventTimeOptions& options);

  Timestamp claimOf(Timestamp time) const { return saturatingAdd(time, -behind_); }
  Timestamp timeOf(Timestamp claim) const {
    return claim == minTime || claim == maxTime ? claim : saturatingAdd(claim, behind_);
  }

  /// `minTime` until it believes a claim.
  Timestamp watermark() const { return watermark_; }
  /// The watermark, or until there is one, the claim that waits to be confirmed.
  Timestamp likelyWatermark() const {
    return watermark_ == minTime && suspects_ > 0 ? leastSuspect_ : watermark_;
  }

  bool isBeyondLimit(Timestamp claim, Timestamp watermark) const {
    return claim > saturatingAdd(watermark, limit_);
  }

  /// Whether this claim, and any lower one, would count as it does without a guard.
  bool trusts(Timestamp claim) const {
    return suspects_ == 0 && watermark_ != minTime && !isBeyondLimit(claim, watermark_);
  }

  /// The watermark in force at the next tuple, and that after it.
  Timestamp watermarkAt(Timestamp claim) const;
  Timestamp watermarkAfter(Timestamp claim) const {
    return trusts(claim) ? std::max(watermark_, claim) : JumpGuard(*this).judge(claim);
  }

  /// Takes the next tuple, and returns the watermark after it.
  Timestamp add(Timestamp claim) {
    return trusts(claim) ? watermark_ = std::max(watermark_, claim) : judge(claim);
  }

  /// For a watermark that is known by other means. If it is higher, the suspects are forgotten.
  void raiseTo(Timestamp watermark) {
    if (watermark > watermark_) believe(watermark);
  }

  SavedGuard save() const;
  void load(const SavedGuard& saved);

 private:
  Timestamp judge(Timestamp claim);
  void believe(Timestamp watermark) {
    watermark_ = watermark;
    leastSuspect_ = maxTime;
    suspects_ = 0;
  }

  Duration behind_, limit_;
  std::int64_t confirmations_;
  Timestamp watermark_ = minTime, leastSuspect_ = maxTime;
  std::int64_t suspects_ = 0;
};

}  // namespace weir::detail
