#pragma once

#include <deque>
#include <map>
#include <optional>

#include "io/live/alarm.h"
#include "kafka/partition_reader.h"
#include "runtime/order/merge_order.h"

namespace weir::kafka {

/// Puts the messages of a source's partitions in one order.
///
/// With event time, the next is always from the partition with the least watermark: that after the
/// message if its time can be told beforehand, and otherwise that before it. So each tuple meets
/// its own partition's watermark, and a replay has the same order, but all wait for a partition
/// that has nothing, until it is idle. Without event time, partitions take turns.
class Merge {
 public:
  Merge(const Reading& reading, const std::map<PartitionId, Place>& places);

  /// Sends up to a batch. False if it had to stop short of that. `alarm` ends a wait for the lane.
  bool step(const detail::Alarm& alarm);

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
  /// How the turn of a partition is known.
  enum class Way { InTurns, Probing, Following };

  bool sendSome();
  /// As `sendSome`, and on the lane.
  bool followSome();
  /// Loads each partition's next message, and gives turns to those that take part.
  void lineUp();
  /// Whether the reader has a message, or is waited for.
  bool load(PartitionReader& reader) const;
  Timestamp turnOf(const PartitionReader& reader) const;
  /// Sends the first partition's message. False if the partitions must be lined up again.
  bool sendFirst();
  void sendSuspect(PartitionReader& reader, Timestamp ceiling) const;
  Timestamp idleFrom(const PartitionReader& reader) const;

  const Reading& reading_;
  Way way_;
  std::optional<Duration> idleTimeout_;
  std::deque<PartitionReader> readers_;
  const PartitionReader* awaited_ = nullptr;

  // Of the step in hand.
  detail::MergeOrder<Timestamp> order_;
  Timestamp now_;
  /// The least watermark that any partition is likely to have.
  Timestamp least_ = maxTime;
  std::int64_t sent_ = 0;
  /// Its message is bad, and only the source's own thread may reject it.
  PartitionReader* rejecting_ = nullptr;
};

}  // namespace weir::kafka
