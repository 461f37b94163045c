#include "runtime/time/time_follower.h"

#include <utility>

#include "runtime/checks.h"
#include "runtime/execution.h"

namespace weir::detail {

void TimeFollower::send(const RawBatch& tuples, JumpGuard& guard, Timestamp others) const {
  // Only a stop unwinds this, and no tuple follows a stop.
  stamper_.setPartition(&guard, others);
  source_.outputs[0].receive(tuples, false);
  stamper_.setPartition(nullptr);
}

void TimeFollower::announce(Timestamp watermark) const {
  if (watermark <= assigner_.outputs[0].watermark.load()) return;
  assigner_.call([&] { assigner_.submitWatermark(watermark); });
}

bool TimeFollower::hasLostTrack() {
  if (!stamper_.hasLostTrack()) return false;
  if (!std::exchange(hasWarned_, true)) {
    source_.execution().warn(
        source_.name + ": " +
        warningOfNoMerge("partitions",
                         "an operator before " + quoted(assigner_) + " keeps tuples for later"));
  }
  return true;
}

std::string warningOfNoMerge(const std::string& partitions, const std::string& obstacle) {
  return "its " + partitions +
         " are not merged by time, so one that is behind has late rows: " + obstacle +
         "; to merge them, assign event time nearer to the source";
}

}  // namespace weir::detail
