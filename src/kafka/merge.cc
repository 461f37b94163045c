#include "kafka/merge.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "io/live/on_lane.h"
#include "io/live/outlet.h"

namespace weir::kafka {
namespace {

/// Of a first message that is far ahead of all others. It goes at once, as any suspect does, but
/// not before each partition has shown its own first.
constexpr Timestamp doubtfulTurn = minTime + tick;

}  // namespace

Merge::Merge(const Reading& reading, const std::map<PartitionId, Place>& places)
    : reading_(reading),
      way_(reading.probe                           ? Way::Probing
           : reading.follower && places.size() > 1 ? Way::Following
                                                   : Way::InTurns) {
  const EventTimeOptions* options = nullptr;
  if (reading.probe) options = &reading.probe->options();
  if (reading.follower && way_ == Way::Following) options = &reading.follower->options();
  for (const auto& [id, place] : places) readers_.emplace_back(reading, id, place, options);
  if (options == nullptr) return;
  // Time that moves on with the clock waits for no partition either.
  for (const auto& limit : {options->idleTimeout, options->advanceAfter}) {
    if (limit) idleTimeout_ = std::min(*limit, idleTimeout_.value_or(*limit));
  }
}

Timestamp Merge::idleFrom(const PartitionReader& reader) const {
  if (way_ == Way::InTurns) return minTime;
  return idleTimeout_ && reader.caughtUp() ? saturatingAdd(*reader.caughtUp(), *idleTimeout_)
                                           : maxTime;
}

bool Merge::step(const detail::Alarm& alarm) {
  if (way_ != Way::Following || !reading_.follower) return sendSome();
  reading_.follower->awaitRoom();
  bool hasMore = false;
  detail::runOnLane(reading_.owner, alarm, [&] { hasMore = followSome(); });
  if (rejecting_ != nullptr) std::exchange(rejecting_, nullptr)->deliver();
  return hasMore;
}

bool Merge::sendSome() {
  const std::int64_t batchSize = std::max<std::int64_t>(512, 4 * std::ssize(readers_));
  lineUp();
  while (sent_ < batchSize) {
    if (order_.empty()) return false;
    if (!readers_[order_.first()].hasMessage()) {
      awaited_ = &readers_[order_.first()];
      return false;
    }
    if (!sendFirst()) break;
  }
  return true;
}

bool Merge::followSome() {
  detail::TimeFollower& follower = reading_.follower.value();
  if (follower.hasLostTrack()) {
    way_ = Way::InTurns;
    return true;
  }
  const bool hasMore = sendSome();
  // When all are idle or have ended, the watermark rises to their greatest.
  follower.announce(
      order_.empty()
          ? std::ranges::max_element(readers_, {}, &PartitionReader::watermark)->watermark()
          : order_.firstTurn());
  return hasMore;
}

void Merge::lineUp() {
  now_ = reading_.owner.now();
  sent_ = 0;
  awaited_ = nullptr;
  least_ = maxTime;
  std::vector<std::size_t> present;
  for (std::size_t index = 0; index < readers_.size(); ++index) {
    if (!load(readers_[index])) continue;
    present.push_back(index);
    const Timestamp likely = readers_[index].outlook().watermark;
    if (likely != minTime) least_ = std::min(least_, likely);
  }
  order_.clear();
  for (const std::size_t index : present) order_.add(index, turnOf(readers_[index]));
}

bool Merge::load(PartitionReader& reader) const {
  return reader.load() || (!reader.ended() && now_ < idleFrom(reader));
}

Timestamp Merge::turnOf(const PartitionReader& reader) const {
  if (way_ == Way::InTurns) return Timestamp(Duration(sent_));
  if (way_ == Way::Following) return reader.watermark();
  const auto [watermark, isConfirmed] = reader.outlook();
  return !isConfirmed && reader.guard().isBeyondLimit(watermark, least_) ? doubtfulTurn : watermark;
}

bool Merge::sendFirst() {
  PartitionReader& reader = readers_[order_.first()];
  const Timestamp turn = order_.firstTurn();
  if (way_ == Way::Following && reader.isBad()) {
    rejecting_ = &reader;
    return false;
  }
  if (way_ == Way::Following) {
    reader.follow(order_.secondTurn().value_or(maxTime));
  } else if (way_ == Way::Probing && reader.claim() > turn && readers_.size() > 1) {
    sendSuspect(reader, turn == doubtfulTurn ? minTime : reader.guard().timeOf(turn));
  } else {
    reader.deliver();
  }
  ++sent_;
  if (!load(reader)) {
    order_.removeFirst();
    return true;
  }
  order_.moveFirst(turnOf(reader));
  // A partition's first time may show that those of the others are far ahead.
  return reader.claim() == minTime || reader.outlook().isConfirmed;
}

/// The guard downstream might take the suspects of several partitions for a real jump.
void Merge::sendSuspect(PartitionReader& reader, Timestamp ceiling) const {
  const auto setCeiling = [this](Timestamp time) {
    reading_.outlet.flush();
    for (detail::Stamper* stamper : reading_.probe.value().route().stampers)
      reading_.owner.afterDelivery([stamper, time] { stamper->setCeiling(time); });
  };
  setCeiling(ceiling);
  reader.deliver();
  setCeiling(maxTime);
}

bool Merge::ended() const { return std::ranges::all_of(readers_, &PartitionReader::ended); }

bool Merge::hasLostReader() const {
  return std::ranges::any_of(readers_, &PartitionReader::isLost);
}

bool Merge::caughtUp() const {
  return std::ranges::all_of(readers_,
                             [](const auto& each) { return each.ended() || each.caughtUp(); });
}

Timestamp Merge::nextIdle() const { return awaited_ != nullptr ? idleFrom(*awaited_) : maxTime; }

void Merge::doubtSilence(Timestamp now) {
  for (PartitionReader& reader : readers_) reader.doubtSilence(now);
}

}  // namespace weir::kafka
