#pragma once

#include <string>

#include "runtime/time/source_plan.h"
#include "runtime/time/stamper.h"

namespace weir::detail {

/// Lets a source merge its partitions although it cannot tell a tuple's time beforehand. It sends
/// one tuple of the partition with the least watermark, and sees where that leaves the partition.
/// So nothing waits, and the order depends on the tuples alone. It is used on the source's lane.
class TimeFollower {
 public:
  /// The plan has an assigner.
  explicit TimeFollower(const SourcePlan& plan)
      : source_(*plan.chain.source),
        assigner_(*plan.assigner),
        stamper_(*assigner_.outputs[0].stamper) {}

  const EventTimeOptions& options() const { return stamper_.options(); }

  /// Sends tuples of the partition that has this guard. `others` is the least watermark of the
  /// rest.
  void send(const RawBatch& tuples, JumpGuard& guard, Timestamp others) const;

  /// For a source's own thread, before it has the lane send more.
  void awaitRoom() const { source_.backpressure.awaitRoom(); }

  /// For when the least watermark has risen without a tuple, as a partition has ended or is idle.
  void announce(Timestamp watermark) const;

  /// Whether tuples have reached event time later than they were sent. It then warns, and the
  /// watermarks of the partitions are of no more use.
  bool hasLostTrack();

 private:
  Node& source_;
  Node& assigner_;
  Stamper& stamper_;
  bool hasWarned_ = false;
};

/// The warning of a source that cannot merge its `partitions`, such as "files".
std::string warningOfNoMerge(const std::string& partitions, const std::string& obstacle);

}  // namespace weir::detail
