#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "io/live/codec.h"
#include "kafka/members.h"
#include "runtime/time_probe.h"
#include "weir/window/detail/jump_guard.h"

namespace weir::kafka {

/// How far a partition has been read. The members are part of the state's format.
struct Place {
  /// The offset to process next, or `RD_KAFKA_OFFSET_BEGINNING`.
  std::int64_t next = RD_KAFKA_OFFSET_BEGINNING;
  /// For `stopAtEnd`.
  std::optional<std::int64_t> end;
  /// The greatest event time that it has given and that is believed, and the guard's own state.
  Timestamp greatest = minTime;
  std::string guard;
};
WEIR_FIELDS(Place, next, end, greatest, guard);

/// Where `stopAtEnd` ends a partition that now ends at `end`. One that was added to its topic after
/// the `saved` places were fixed gives nothing, as in a run that never stopped.
std::int64_t stoppingOffset(const std::map<PartitionId, Place>& saved, const PartitionId& id,
                            std::int64_t end);

/// What the readers of one source share.
struct Reading {
  Client& client;
  const KafkaInput& input;
  const Members& members;
  detail::MessageReader& parser;
  /// Set if the partitions are merged by event time.
  std::optional<detail::TimeProbe>& probe;
  detail::Outlet& outlet;
  OperatorContext& owner;
  int wake;
};

/// Reads one partition, and holds its next message ready as a tuple.
class PartitionReader {
 public:
  PartitionReader(const Reading& reading, PartitionId id, const Place& place);

  /// Whether a message is in hand. It never waits.
  bool load();
  bool hasMessage() const { return message_ != nullptr; }
  /// Gives the outlet that message.
  void deliver();

  /// Its greatest time once the message in hand, if any, has been delivered.
  Timestamp nextGreatest() const { return message_ ? greatestAfter_ : place_.greatest; }
  bool ended() const { return place_.end && std::max<std::int64_t>(place_.next, 0) >= *place_.end; }
  /// Whether its offset was gone. It then reads nothing, since the topic may be another by now.
  bool isLost() const { return !fetcher_ && !ended(); }
  /// Since when it has had nothing to read.
  std::optional<Timestamp> caughtUp() const { return caughtUp_; }
  /// For the time in which the cluster could not have said so.
  void doubtSilence(Timestamp now) { caughtUp_ = caughtUp_ ? std::optional(now) : std::nullopt; }

  /// Negative until the partition's beginning is known.
  std::int64_t nextOffset() const { return message_ ? message_->offset : place_.next; }
  const PartitionId& id() const { return id_; }
  Place place() const;

 private:
  void meet(const rd_kafka_message_t& error);
  void parse();

  const Reading& reading_;
  PartitionId id_;
  Place place_;
  std::optional<JumpGuard> guard_, guardAfter_;
  std::optional<Fetcher> fetcher_;
  std::optional<Timestamp> caughtUp_;

  Message message_;
  detail::TupleBuffer tuple_;
  /// Empty for a null message that no tuple stands for.
  std::optional<detail::MessageReader::Result> result_;
  Timestamp greatestAfter_;
};

}  // namespace weir::kafka
