#include "weir/core/detail/key_numbers.h"

#include <utility>

namespace weir::detail {

WordCache::WordCache() { resize(2); }

void WordCache::offer(std::uint64_t word, std::uint32_t number) {
  // One word in 64 then finds its place taken.
  constexpr std::size_t slotsPerWord = 32, slotsMax = 4 * wordsMax;
  if (number * slotsPerWord > slots_.size() && slots_.size() < slotsMax)
    resize(std::bit_ceil(number * slotsPerWord));
  Slot& slot = slots_[view().placeOf(word)];
  if (slot.number == 0) slot = {word, number};
}

void WordCache::resize(std::size_t size) {
  const auto before = std::exchange(slots_, decltype(slots_)(size));
  while (view().placeOf(slots_[0].word) == 0) ++slots_[0].word;
  for (const Slot& slot : before) {
    if (slot.number != 0) slots_[view().placeOf(slot.word)] = slot;
  }
}

}  // namespace weir::detail
