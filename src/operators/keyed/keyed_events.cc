#include "operators/keyed/keyed_events.h"

#include <algorithm>
#include <bit>

namespace weir::detail {

void KeyedEvents::findKeys(const KeySelector& keys) {
  auto scratch = longKeys_.begin();
  for (KeyedEvent& event : all) {
    event.key = keys.of(event.tuple, event.port, *scratch);
    event.hash = event.key.hash();
    if (!event.key.isInline() && ++scratch == longKeys_.end())
      scratch = longKeys_.emplace(longKeys_.end());
  }
}

void KeyedEvents::markUpdates() {
  const auto endOfRun = [this](std::size_t at, ChangeKind kind) {
    while (at < all.size() && all[at].kind == kind) ++at;
    return at;
  };
  for (std::size_t begin = 0; begin < all.size(); ++begin) {
    if (all[begin].kind != ChangeKind::Retract) continue;
    const std::size_t end = endOfRun(endOfRun(begin, ChangeKind::Retract), ChangeKind::Update);
    markUpdate(begin, end);
    begin = end - 1;
  }
}

// Two keys in one slot hide each other, which only merges less.
void KeyedEvents::markAllButLast() {
  later_.assign(std::bit_ceil(4 * all.size()), 0);
  for (std::size_t i = all.size(); i-- > 0;) {
    std::uint32_t& slot = later_[(all[i].hash >> 32) & (later_.size() - 1)];
    all[i].updateGoesOn |= slot != 0 && all[slot - 1].key == all[i].key;
    slot = static_cast<std::uint32_t>(i + 1);
  }
}

void KeyedEvents::markUpdate(std::size_t begin, std::size_t end) {
  byHash_.clear();
  for (std::size_t i = begin; i < end; ++i) byHash_.emplace_back(all[i].hash, i);
  if (byHash_.size() > 2) std::ranges::sort(byHash_);
  for (std::size_t i = 1; i < byHash_.size(); ++i) {
    KeyedEvent& earlier = all[byHash_[i - 1].second];
    earlier.updateGoesOn = earlier.key == all[byHash_[i].second].key;
  }
}

}  // namespace weir::detail
