#include "native/merger.h"

#include <algorithm>

#include "native/packet.h"
#include "runtime/order/merge_order.h"

namespace weir::flink {

/// A time beyond the jump limit does not wait, or it would fall behind its sender's later tuples.
Timestamp Merger::turnOf(Timestamp time, Timestamp watermark) const {
  if (!behind_) return watermark;
  const Timestamp claim = saturatingAdd(time, -*behind_);
  const bool jumps =
      jumpLimit_ && watermark != minTime && claim > saturatingAdd(watermark, *jumpLimit_);
  return jumps ? watermark : std::max(watermark, claim);
}

void Merger::add(std::string packet, std::size_t released) {
  Waiting& added =
      waiting_.emplace_back(Waiting{std::move(packet), detail::TupleBuffer(type_), {}, released});
  std::vector<std::uint32_t> origins;
  unpack(added.packet, added.tuples, origins);
  Timestamp* const watermarks = added.tuples.watermarks();
  for (std::uint32_t i = 0; i < origins.size(); ++i) {
    const Timestamp turn = turnOf(added.tuples.times()[i], watermarks[i]);
    // While a tuple waits, it should not keep open the windows that it closes. That matters for the
    // first of a file that lies far ahead, and the last of a topic before a silence.
    if (watermarks[i] == minTime || (firesOnlyAtEnds_ && turn > watermarks[i]))
      watermarks[i] = saturatingAdd(turn, -tick);
    added.places.push_back({turn, origins[i], i});
  }
  std::stable_sort(added.places.begin(), added.places.end());
  size_ += origins.size() - released;
  added.least.assign(origins.size() + 1, maxTime);
  for (std::size_t i = origins.size(); i-- > 0;)
    added.least[i] = std::min(added.least[i + 1], watermarks[added.places[i].index]);
}

void Merger::release(Timestamp watermark, detail::TupleBuffer& batch) {
  // Of packets that tie, the one that came first goes first.
  std::vector<Waiting*> packets;
  detail::MergeOrder<Place> order;
  for (Waiting& each : waiting_) {
    if (!each.isDue(watermark)) continue;
    order.add(packets.size(), each.places[each.released]);
    packets.push_back(&each);
  }
  batch.clear();
  batch.timed = true;
  while (!order.empty()) {
    Waiting& from = *packets[order.first()];
    const std::uint32_t index = from.places[from.released++].index;
    batch.reserve(batch.size + 1);
    type_.copy(from.tuples.at(index), 1, batch.at(batch.size));
    batch.after = std::max(batch.after, from.tuples.watermarks()[index]);
    batch.times()[batch.size] = from.tuples.times()[index];
    batch.watermarks()[batch.size++] = batch.after;
    from.isDue(watermark) ? order.moveFirst(from.places[from.released]) : order.removeFirst();
  }
  size_ -= batch.size;
  Timestamp allowed = watermark;
  for (const Waiting& each : waiting_) allowed = std::min(allowed, each.least.at(each.released));
  batch.after = std::max(batch.after, allowed);
  waiting_.remove_if([](const Waiting& each) { return each.released == each.places.size(); });
}

void Merger::save(Checkpoint& checkpoint) const {
  checkpoint << waiting_.size();
  for (const Waiting& each : waiting_) checkpoint << each.packet << each.released;
}

void Merger::load(Checkpoint& checkpoint) {
  for (auto left = checkpoint.take<std::size_t>(); left > 0; --left) {
    auto packet = checkpoint.take<std::string>();
    add(std::move(packet), checkpoint.take<std::size_t>());
  }
}

}  // namespace weir::flink
