#include "kafka/merge.h"

#include <algorithm>
#include <functional>
#include <queue>

namespace weir::kafka {

Merge::Merge(const Reading& reading, const std::map<PartitionId, Place>& places)
    : reading_(reading) {
  for (const auto& [id, place] : places) readers_.emplace_back(reading, id, place);
  if (!reading.probe) return;
  // Time that moves on with the clock waits for no partition either.
  for (const auto& limit :
       {reading.probe->options().idleTimeout, reading.probe->options().advanceAfter}) {
    if (limit) idleTimeout_ = std::min(*limit, idleTimeout_.value_or(*limit));
  }
}

Timestamp Merge::idleFrom(const PartitionReader& reader) const {
  if (!reading_.probe) return minTime;
  return idleTimeout_ && reader.caughtUp() ? saturatingAdd(*reader.caughtUp(), *idleTimeout_)
                                           : maxTime;
}

bool Merge::step() {
  const std::int64_t batchSize = std::max<std::int64_t>(512, 4 * std::ssize(readers_));
  const Timestamp now = reading_.owner.now();
  using Turn = std::pair<Timestamp, std::size_t>;
  std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns;
  const auto enqueue = [&](std::size_t index, std::int64_t delivered) {
    PartitionReader& reader = readers_[index];
    if (!reader.load() && (reader.ended() || now >= idleFrom(reader))) return;
    turns.emplace(reading_.probe ? reader.nextGreatest() : Timestamp(Duration(delivered)), index);
  };
  for (std::size_t index = 0; index < readers_.size(); ++index) enqueue(index, 0);

  awaited_ = nullptr;
  for (std::int64_t delivered = 0; delivered < batchSize;) {
    if (turns.empty()) return false;
    const std::size_t index = turns.top().second;
    if (!readers_[index].hasMessage()) {
      awaited_ = &readers_[index];
      return false;
    }
    turns.pop();
    readers_[index].deliver();
    enqueue(index, ++delivered);
  }
  return true;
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
