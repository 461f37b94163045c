#include "kafka/start.h"

#include <algorithm>

#include "io/text/ascii.h"
#include "kafka/group.h"

namespace weir::kafka {
namespace {

Offsets allAt(Offsets partitions, std::int64_t offset) {
  for (auto& [id, own] : partitions) own = offset;
  return partitions;
}

/// The first that is not before `time`.
std::int64_t millisecondsFrom(Timestamp time) {
  const auto count = std::chrono::ceil<std::chrono::milliseconds>(time.time_since_epoch()).count();
  return std::max<std::int64_t>(count, 0);
}

/// The partitions whose offset lies before the first message, or after the last.
Offsets goneAmong(Client& client, Offsets offsets, const Offsets& ends, OperatorContext& owner) {
  std::erase_if(offsets, [](const auto& each) { return each.second < 0; });
  const Offsets beginnings = client.offsetsAt(allAt(offsets, RD_KAFKA_OFFSET_BEGINNING));
  Offsets lasts = ends;
  const auto isBeyond = [&](const auto& each) { return each.second > lasts.at(each.first); };
  if (std::ranges::any_of(offsets, isBeyond)) {
    // The committed messages end before an open transaction, which the group may have read.
    lasts = Client(RD_KAFKA_CONSUMER, client.settings(), {},
                   fetcherProperties({{"isolation.level", "read_uncommitted"}}), owner)
                .offsetsAt(allAt(offsets, RD_KAFKA_OFFSET_END));
  }
  std::erase_if(offsets, [&](const auto& each) {
    return each.second >= beginnings.at(each.first) && !isBeyond(each);
  });
  return offsets;
}

Offsets groupStarts(Client& client, const KafkaInput& input, Fallback fallback, const Offsets& ends,
                    OperatorContext& owner) {
  const Offsets committed = groupOffsetsOf(client, ends);
  const auto hasRead = [&](const std::string& topic) {
    return std::ranges::any_of(
        committed, [&](const auto& each) { return each.first.first == topic && each.second >= 0; });
  };
  Offsets starts = committed;
  for (auto& [id, start] : starts) {
    if (start >= 0) continue;
    if (fallback == Fallback::None)
      throw StateError("its group has no offset for " + nameOf(id) +
                       ", and auto.offset.reset forbids a guess");
    // In a topic that the group has read, this partition is new, and all of it is unread.
    const bool isUnread =
        fallback == Fallback::Earliest || (fallback == Fallback::Unset && hasRead(id.first));
    start = isUnread ? RD_KAFKA_OFFSET_BEGINNING : ends.at(id);
  }
  for (const auto& [id, offset] : goneAmong(client, committed, ends, owner)) {
    const std::string gone =
        "its group's offset " + std::to_string(offset) + " of " + nameOf(id) + " is not in Kafka";
    const bool skips = fallback == Fallback::Latest;
    if (!skips && fallback != Fallback::Earliest && !input.acceptLoss)
      throw StateError(gone + ". To go on with the messages that are left, set the property " +
                       "auto.offset.reset to earliest");
    owner.warn(gone + ". The job starts at the partition's " + (skips ? "end" : "beginning"));
    starts[id] = skips ? ends.at(id) : RD_KAFKA_OFFSET_BEGINNING;
  }
  return starts;
}

Offsets usualStarts(Client& client, const KafkaInput& input, Fallback fallback, const Offsets& ends,
                    OperatorContext& owner) {
  if (input.start == KafkaStart::Group) return groupStarts(client, input, fallback, ends, owner);
  if (input.start == KafkaStart::Beginning) return allAt(ends, RD_KAFKA_OFFSET_BEGINNING);
  Offsets starts = ends;
  if (input.start == KafkaStart::Time) {
    starts = client.offsetsAt(allAt(ends, millisecondsFrom(input.startTime)));
  } else if (input.start == KafkaStart::Offsets) {
    for (auto& [id, start] : starts)
      start = input.startOffsets[std::ranges::find(input.partitions, id.second) -
                                 input.partitions.begin()];
  }
  for (auto& [id, start] : starts) {
    if (start < 0 && start != RD_KAFKA_OFFSET_BEGINNING) start = ends.at(id);
  }
  return starts;
}

}  // namespace

Fallback fallbackNamed(const std::string& word) {
  const auto isAny = [&](auto... words) { return (equalIgnoringCase(word, words) || ...); };
  if (word.empty()) return Fallback::Unset;
  if (isAny("earliest", "smallest", "beginning")) return Fallback::Earliest;
  if (isAny("latest", "largest", "end")) return Fallback::Latest;
  if (isAny("none", "error")) return Fallback::None;
  throw UsageError("the property auto.offset.reset must be earliest, latest or none");
}

Offsets startOffsets(Client& client, const KafkaInput& input, Fallback fallback,
                     const Offsets& ends, OperatorContext& owner) {
  Offsets others = ends, starts;
  for (const auto& entry : ends) {
    const auto given = input.startsAt.find(entry.first.second);
    if (given == input.startsAt.end()) continue;
    starts[entry.first] = given->second;
    others.erase(entry.first);
  }
  if (!others.empty()) starts.merge(usualStarts(client, input, fallback, others, owner));
  return starts;
}

Offsets stopOffsets(Client& client, const KafkaInput& input, const Offsets& ends) {
  Offsets stops = ends;
  if (input.stopTime) stops = client.offsetsAt(allAt(ends, millisecondsFrom(*input.stopTime)));
  if (input.stopsAtGroup && !ends.empty()) stops = groupOffsetsOf(client, ends);
  for (auto& [id, stop] : stops) {
    if (stop < 0) stop = input.stopsAtGroup ? 0 : ends.at(id);
    if (const auto given = input.stopsAt.find(id.second); given != input.stopsAt.end())
      stop = given->second;
  }
  return stops;
}

Offsets withBeginnings(Client& client, Offsets offsets) {
  Offsets unknown = offsets;
  std::erase_if(unknown, [](const auto& each) { return each.second >= 0; });
  for (const auto& [id, offset] : client.offsetsAt(unknown)) offsets[id] = offset;
  return offsets;
}

}  // namespace weir::kafka
