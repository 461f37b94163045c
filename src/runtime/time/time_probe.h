#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "weir/runtime/stage.h"

namespace weir::detail {

class Node;
class Stamper;

/// The ways from a source's first port to the stages that assign event time, the surest first.
struct TimeRoute {
  /// As a step's input: the source's tuple, and what nobody can work out from that.
  static constexpr std::size_t fromSource = SIZE_MAX, unknown = SIZE_MAX - 1;

  struct Step {
    /// It is pure, or assigns event time.
    const RawStage* stage;
    const TupleType* output;
    /// The number of an earlier step, or one of the above.
    std::size_t input;
  };

  /// The first way through pure stages alone. A live source that is merged by a wrong estimate
  /// would wait for ever.
  static std::optional<TimeRoute> sure(const Node& source);

  /// Every way, and empty if there is none. An operator that cannot be tried ahead of its turn is
  /// taken to pass on its tuples as they are. If it changes their type, `likelyTime` must serve.
  static std::optional<TimeRoute> estimate(const Node& source);

  std::vector<Step> steps;
  /// From the source's `OperatorNotes`.
  std::function<Timestamp(const void*)> likelyTime;
  /// Of the first stage that assigns event time.
  const EventTimeOptions* options = nullptr;
  /// Of those that take the source's tuples on its own lane.
  std::vector<Stamper*> stampers;
  /// Some way leads through an operator that cannot be tried.
  bool isEstimate = false;
};

/// Tells a source the event time that its tuples are going to be given. Any one thread may use it.
class TimeProbe {
 public:
  explicit TimeProbe(TimeRoute route);

  const TimeRoute& route() const { return route_; }
  const EventTimeOptions& options() const { return *route_.options; }

  /// The greatest time of what the stages make of it, on the first way that gives any. `minTime`
  /// if none does, or for an error.
  Timestamp timeOf(const void* tuple);

 private:
  TimeRoute route_;
  /// By step.
  std::vector<TupleBuffer> scratch_;
  std::vector<RawBatch> results_;
};

/// The watermark that a tuple of this time causes.
inline Timestamp watermarkAfter(Timestamp time, const EventTimeOptions& options) {
  return saturatingAdd(saturatingAdd(time, -options.lag), -tick);
}

/// Gives a source's tuples the times and watermarks that they are going to have, for a merge that
/// cannot run the stages on the way itself.
class ProbingStage final : public RawStage {
 public:
  explicit ProbingStage(TimeRoute route) : route_(std::move(route)) {}
  RawBatch applyRaw(const RawBatch& batch, TupleBuffer& scratch) const override;

  const EventTimeOptions& options() const { return *route_.options; }

 private:
  TimeRoute route_;
};

}  // namespace weir::detail
