#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "weir/core/batch.h"
#include "weir/core/checkpoint.h"
#include "weir/core/fields.h"

namespace weir::detail {

/// Finds the tuple that made the most others late, by moving the watermark past them.
class LateBlame final : public StateHandler {
 public:
  /// For every batch. `late` are the indexes of its late tuples, which it sorts.
  void note(const Timeline& timeline, std::size_t size, std::vector<std::size_t>& late);

  /// Empty unless one tuple is to blame for several.
  std::string warning() const;

  std::string describeState() const override;
  void checkpoint(Checkpoint& checkpoint) override;
  void reset(Checkpoint& checkpoint) override;
  void resetToInitialState() override;

 private:
  struct Suspect {
    /// Its number in the stream from 1, its time, and the watermark after it.
    std::uint64_t number = 0;
    Timestamp time, watermark = minTime;
    std::int64_t victims = 0;
    friend WEIR_FIELDS(Suspect, number, time, watermark, victims);
  };

  void follow(const Timeline& timeline, std::size_t end, Timestamp watermark);

  Suspect current_, worst_;
  std::uint64_t tuples_ = 0;
  Timestamp lastTime_;

  friend WEIR_FIELDS(LateBlame, current_, worst_, tuples_, lastTime_);
};

}  // namespace weir::detail
