#pragma once

#include <string>

#include "weir/core/checkpoint.h"
#include "weir/core/time.h"

namespace weir::detail {

/// SPL's `minimumGap`: a watermark passes only if it is that far ahead of the last one that did.
class WatermarkGap final : public StateHandler {
 public:
  explicit WatermarkGap(Duration gap) : gap_(gap) {}

  bool passes(Timestamp watermark) const { return watermark >= next_; }

  /// The gap counts from a watermark that is in force at a tuple. Which others an operator sees
  /// depends on where batches end.
  void noteTuple(Timestamp watermark) {
    // With no gap it is not saved, so it must remember nothing.
    if (gap_ > Duration{} && passes(watermark)) next_ = saturatingAdd(watermark, gap_);
  }

  std::string describeState() const override;
  void checkpoint(Checkpoint& checkpoint) override;
  void reset(Checkpoint& checkpoint) override;
  void resetToInitialState() override { next_ = minTime; }

 private:
  Duration gap_;
  Timestamp next_ = minTime;
};

}  // namespace weir::detail
