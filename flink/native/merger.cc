#include "native/merger.h"

#include <algorithm>

#include "native/packet.h"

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
  std::vector<std::pair<Place, Waiting*>> due;
  Timestamp allowed = watermark;
  for (Waiting& each : waiting_) {
    for (; each.released < each.places.size() && each.places[each.released].turn < watermark;
         ++each.released) {
      due.emplace_back(each.places[each.released], &each);
    }
    allowed = std::min(allowed, each.least.at(each.released));
  }
  std::stable_sort(due.begin(), due.end(),
                   [](const auto& a, const auto& b) { return a.first < b.first; });

  size_ -= due.size();
  batch.clear();
  batch.timed = true;
  batch.reserve(due.size());
  for (const auto& [place, from] : due) {
    type_.copy(from->tuples.at(place.index), 1, batch.at(batch.size));
    batch.after = std::max(batch.after, from->tuples.watermarks()[place.index]);
    batch.times()[batch.size] = from->tuples.times()[place.index];
    batch.watermarks()[batch.size++] = batch.after;
  }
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
