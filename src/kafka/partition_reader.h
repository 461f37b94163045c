#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "io/live/codec.h"
#include "kafka/members.h"
#include "runtime/time/jump_guard.h"
#include "runtime/time/time_follower.h"
#include "runtime/time/time_probe.h"

namespace weir::kafka {

/// How far a partition has been read. The members are part of the state's format.
struct Place {
  /// The offset to process next, or `RD_KAFKA_OFFSET_BEGINNING`.
  std::int64_t next = RD_KAFKA_OFFSET_BEGINNING;
  /// For `stopAtEnd`.
  std::optional<std::int64_t> end;
  /// The greatest event time that it has given and that is believed, and its `SavedGuard` if that
  /// has suspects.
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
  /// One of these is set if the partitions are merged by event time.
  std::optional<detail::TimeProbe>& probe;
  std::optional<detail::TimeFollower>& follower;
  detail::Outlet& outlet;
  OperatorContext& owner;
  int wake;
};

/// Reads one partition, and holds its next message ready as a tuple.
class PartitionReader {
 public:
  /// `options` is null unless it is to keep a watermark.
  PartitionReader(const Reading& reading, PartitionId id, const Place& place,
                  const EventTimeOptions* options);

  /// Whether a message is in hand. It never waits.
  bool load();
  bool hasMessage() const { return message_ != nullptr; }
  bool isBad() const { return message_ && result_ && result_->bad; }
  /// Gives the outlet that message.
  void deliver();
  /// On the lane, gives the follower that message, which is not bad. `others` is as it takes it.
  void follow(Timestamp others);

  const detail::JumpGuard& guard() const { return guard_; }
  Timestamp watermark() const { return guard_.watermark(); }
  /// Of the message in hand, as the guard takes it. `minTime` if it has no time that is known.
  Timestamp claim() const { return claim_; }

  struct Outlook {
    Timestamp watermark;
    bool isConfirmed;
  };
  /// Its likely watermark once the message in hand, if any, has been delivered.
  Outlook outlook() const;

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
  bool hasTuple() const { return result_ && !result_->bad && !result_->marker; }
  void pass();

  const Reading& reading_;
  PartitionId id_;
  Place place_;
  bool keepsWatermark_;
  detail::JumpGuard guard_;
  std::optional<Fetcher> fetcher_;
  std::optional<Timestamp> caughtUp_;

  Message message_;
  detail::TupleBuffer tuple_;
  /// Empty for a null message that no tuple stands for.
  std::optional<detail::MessageReader::Result> result_;
  Timestamp claim_ = minTime;
};

}  // namespace weir::kafka
