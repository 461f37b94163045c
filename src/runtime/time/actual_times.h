#pragma once

#include <cstddef>
#include <set>
#include <vector>

#include "runtime/time/time_follower.h"

namespace weir::detail {

/// Makes the watermarks of a merge by estimate from the times that its tuples are really given, so
/// that a step which changes times or drops tuples makes none late.
///
/// Each partition has a *bound* that the others' watermarks do not pass. While its estimate is
/// right, that is its next turn, which holds nothing back. Otherwise it is its real watermark.
class ActualTimes {
 public:
  /// The plan has an assigner.
  ActualTimes(const SourcePlan& plan, std::size_t partitions);

  JumpGuard& guard(std::size_t partition) { return guards_[partition]; }

  /// For a partition that has more, whenever its estimate or next turn has changed.
  void setBound(std::size_t partition, const JumpGuard& estimate, Timestamp turn);
  void dropBound(std::size_t partition);

  /// It drops the partition's bound.
  void send(std::size_t partition, const RawBatch& tuples);

 private:
  TimeFollower follower_;
  std::vector<JumpGuard> guards_;
  std::multiset<Timestamp> bounds_;
  /// Of each partition in `bounds_`, or its end.
  std::vector<std::multiset<Timestamp>::iterator> places_;
};

}  // namespace weir::detail
