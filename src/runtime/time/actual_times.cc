#include "runtime/time/actual_times.h"

#include <utility>

namespace weir::detail {

ActualTimes::ActualTimes(const SourcePlan& plan, std::size_t partitions)
    : follower_(plan),
      guards_(partitions, JumpGuard(follower_.options())),
      places_(partitions, bounds_.end()) {}

void ActualTimes::setBound(std::size_t partition, const JumpGuard& estimate, Timestamp turn) {
  const JumpGuard& actual = guards_[partition];
  const bool isRight = actual.likelyWatermark() == estimate.likelyWatermark();
  dropBound(partition);
  places_[partition] = bounds_.insert(isRight ? turn : actual.watermark());
}

void ActualTimes::dropBound(std::size_t partition) {
  const auto place = std::exchange(places_[partition], bounds_.end());
  if (place != bounds_.end()) bounds_.erase(place);
}

void ActualTimes::send(std::size_t partition, const RawBatch& tuples) {
  dropBound(partition);
  follower_.send({tuples.tuples, tuples.size}, guards_[partition],
                 bounds_.empty() ? maxTime : *bounds_.begin());
}

}  // namespace weir::detail
