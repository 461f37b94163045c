#pragma once

#include <deque>
#include <map>
#include <optional>

#include "kafka/partition_reader.h"

namespace weir::kafka {

/// Puts the messages of a source's partitions in one order.
///
/// With event time, the next is always the one that leaves its partition with the least greatest
/// time. So each tuple meets its own partition's watermark, and a replay has the same order, but
/// all wait for a partition that has nothing, until it is idle. Without it, partitions take turns.
class Merge {
 public:
  Merge(const Reading& reading, const std::map<PartitionId, Place>& places);

  /// Gives the outlet up to a batch. False if it had to stop short of that.
  bool step();

  bool ended() const;
  bool hasLostReader() const;
  const std::deque<PartitionReader>& readers() const { return readers_; }

  // After a step that stopped short.
  /// The partition that the watermark waits for, if there are several.
  const PartitionReader* awaited() const { return readers_.size() > 1 ? awaited_ : nullptr; }
  /// Whether Kafka has nothing more for any partition.
  bool caughtUp() const;
  /// When the awaited partition will be idle.
  Timestamp nextIdle() const;

  void doubtSilence(Timestamp now);

 private:
  Timestamp idleFrom(const PartitionReader& reader) const;

  const Reading& reading_;
  std::optional<Duration> idleTimeout_;
  std::deque<PartitionReader> readers_;
  const PartitionReader* awaited_ = nullptr;
};

}  // namespace weir::kafka
