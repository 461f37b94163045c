#pragma once

#include <optional>
#include <vector>

#include "weir/runtime/stage.h"

namespace weir::detail {

/// Tells a source the event time that its tuples are going to be given. Any one thread may use it.
class TimeProbe {
 public:
  /// Empty unless pure stages lead from the source's first port to one that assigns event time.
  static std::optional<TimeProbe> of(OperatorBase& source);

  /// Whether the source's tuples get event time in any way.
  static bool isTimedDownstream(OperatorBase& source);

  const EventTimeOptions& options() const { return *assigner_->timeOptions(); }

  /// The greatest time of what the stages make of it. `minTime` if that is nothing, or an error.
  Timestamp timeOf(const void* tuple);

 private:
  bool search(const Node& node);

  std::vector<const RawStage*> stages_;
  std::vector<TupleBuffer> scratch_;
  const RawStage* assigner_ = nullptr;
};

/// Gives a source's tuples the watermarks that they are going to cause, for a merge that cannot run
/// the stages on the way itself. The source must have a `TimeProbe`.
class ProbingStage final : public RawStage {
 public:
  explicit ProbingStage(OperatorBase& source) : source_(source) {}
  RawBatch applyRaw(const RawBatch& batch, TupleBuffer& scratch) const override;

 private:
  OperatorBase& source_;
};

}  // namespace weir::detail
