#pragma once

#include <atomic>
#include <vector>

#include "runtime/time/jump_guard.h"
#include "weir/runtime/detail/tuple_buffer.h"

namespace weir::detail {

/// Stands at the output of a stage that assigns event time. The stage stamps each batch by itself,
/// on any thread. This sees the batches in order, on the lane, and stamps again the few in which
/// the jump guard has a say.
class Stamper {
 public:
  /// `watermark` is the output's.
  Stamper(const EventTimeOptions& options, const std::atomic<Timestamp>& watermark)
      : options_(options), watermark_(watermark), guard_(options) {}

  const EventTimeOptions& options() const { return options_; }

  /// For the output's next batch. True if it has new watermarks, which last until the next call.
  bool correct(RawBatch& batch);

  /// For a merge that stamps its tuples itself.
  JumpGuard& guard();

  /// From a source that merges: the next tuples are suspects in their own partition, so they count
  /// as no later than this. At `minTime` they do not count, and `maxTime` lifts the ceiling.
  void setCeiling(Timestamp time) { ceiling_ = time; }

  /// From a source that cannot tell its tuples' times: the next ones are of the partition that has
  /// this guard, and `others` is the least watermark of the rest. Null ends that.
  void setPartition(JumpGuard* guard, Timestamp others = maxTime);
  /// Whether a tuple has come of no partition, as when an operator on the way had kept it.
  bool hasLostTrack() const { return hasLostTrack_; }

  SavedGuard save() const;
  void load(const SavedGuard& saved);

 private:
  bool passes(const RawBatch& batch) const;
  void stampAgain(RawBatch& batch, JumpGuard& guard);

  const EventTimeOptions& options_;
  const std::atomic<Timestamp>& watermark_;
  JumpGuard guard_;
  JumpGuard* partition_ = nullptr;
  Timestamp ceiling_ = maxTime, others_ = maxTime;
  bool hasLostTrack_ = false;
  std::vector<Timestamp> watermarks_;
};

}  // namespace weir::detail
