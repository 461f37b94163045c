#include "kafka/partition_reader.h"

#include "io/live/outlet.h"

namespace weir::kafka {

std::int64_t stoppingOffset(const std::map<PartitionId, Place>& saved, const PartitionId& id,
                            std::int64_t end) {
  if (const auto own = saved.find(id); own != saved.end()) return own->second.end.value_or(end);
  // Kafka numbers a new partition above all others of its topic.
  const auto after = saved.upper_bound({id.first, INT32_MAX});
  if (after == saved.begin()) return end;
  const auto& [last, place] = *std::prev(after);
  return last.first == id.first && last.second < id.second && place.end ? 0 : end;
}

PartitionReader::PartitionReader(const Reading& reading, PartitionId id, const Place& place,
                                 const EventTimeOptions* options)
    : reading_(reading),
      id_(std::move(id)),
      place_(place),
      keepsWatermark_(options != nullptr),
      guard_(options != nullptr ? *options : EventTimeOptions{}),
      tuple_(reading.outlet.type()) {
  tuple_.reserve(1);
  if (!place.guard.empty()) guard_.load(Checkpoint(place.guard).take<detail::SavedGuard>());
  guard_.raiseTo(guard_.claimOf(place.greatest));
  if (!ended()) fetcher_.emplace(reading.client, id_, place.next, reading.wake);
}

Place PartitionReader::place() const {
  if (!keepsWatermark_) return place_;
  const detail::SavedGuard saved = guard_.save();
  return {place_.next, place_.end, saved.greatest_,
          saved.hasSuspects() ? (Checkpoint() << saved).bytes() : ""};
}

PartitionReader::Outlook PartitionReader::outlook() const {
  if (claim_ == minTime) return {guard_.likelyWatermark(), watermark() != minTime};
  const Timestamp after = guard_.watermarkAfter(claim_);
  return {after != minTime ? after : claim_, after != minTime};
}

bool PartitionReader::load() {
  while (!message_ && !ended() && fetcher_) {
    Message next = fetcher_->next();
    if (!next) return false;
    if (next->err != RD_KAFKA_RESP_ERR_NO_ERROR) {
      meet(*next);
    } else if (place_.end && next->offset >= *place_.end) {
      place_.next = *place_.end;
    } else {
      caughtUp_.reset();
      message_ = std::move(next);
      parse();
    }
  }
  return message_ != nullptr;
}

void PartitionReader::meet(const rd_kafka_message_t& error) {
  if (error.err == RD_KAFKA_RESP_ERR__PARTITION_EOF) {
    // Aborted messages and the ends of transactions have offsets too.
    place_.next = std::max(place_.next, error.offset);
    if (!caughtUp_) caughtUp_ = reading_.owner.now();
    return;
  }
  const std::string text = reading_.client.settings().censor(rd_kafka_message_errstr(&error));
  if (error.err == RD_KAFKA_RESP_ERR__BAD_MSG || error.err == RD_KAFKA_RESP_ERR__BAD_COMPRESSION ||
      error.err == RD_KAFKA_RESP_ERR__NOT_IMPLEMENTED) {
    throw DataError("cannot decode " + nameOf(id_) + ": " + text);
  }
  if (error.err == RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED)
    reading_.client.fail(error.err, "reading " + nameOf(id_));
  // librdkafka tries again after any other.
  if (error.err != RD_KAFKA_RESP_ERR__AUTO_OFFSET_RESET)
    return reading_.owner.warn(nameOf(id_) + ": " + rd_kafka_err2str(error.err));
  const std::string gone = "offset " + std::to_string(place_.next) + " of " + nameOf(id_) +
                           " is not in Kafka: retention has removed it, the partition was cut "
                           "short, or the topic was made anew";
  if (place_.next >= 0) {
    if (!reading_.input.acceptLoss)
      throw StateError(gone + ". To go on without those messages, set acceptLoss");
    reading_.owner.warn(gone + ". The job goes on at the partition's beginning");
  }
  place_.next = RD_KAFKA_OFFSET_BEGINNING;
  fetcher_.reset();
}

void PartitionReader::parse() {
  void* const tuple = tuple_.at(0);
  result_ = parseMessage(reading_.members.viewOf(*message_, reading_.parser), reading_.parser,
                         reading_.members, tuple);
  if (hasTuple() && reading_.probe) claim_ = guard_.claimOf(reading_.probe->timeOf(tuple));
}

void PartitionReader::deliver() {
  detail::Outlet& outlet = reading_.outlet;
  if (!result_) {
    reading_.owner.counter("tombstones").add();
  } else if (result_->bad) {
    outlet.reject(detail::badRowOf(std::move(*result_),
                                   nameOf(id_) + " at offset " + std::to_string(message_->offset),
                                   bytesAt(message_->payload, message_->len).value_or("")));
  } else if (!result_->marker) {
    outlet.type().copy(tuple_.at(0), 1, outlet.free());
    outlet.add(1);
  }
  if (claim_ != minTime) guard_.add(claim_);
  pass();
}

void PartitionReader::follow(Timestamp others) {
  if (!hasTuple()) return deliver();
  reading_.outlet.complete(tuple_.at(0));
  reading_.follower.value().send({tuple_.at(0), 1}, guard_, others);
  pass();
}

void PartitionReader::pass() {
  place_.next = message_->offset + 1;
  claim_ = minTime;
  message_.reset();
}

}  // namespace weir::kafka
