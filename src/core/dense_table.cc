#include "weir/core/detail/dense_table.h"

#include <bit>

#include "weir/core/error.h"

namespace weir::detail {

void PositionIndex::add(std::uint32_t tag, std::size_t position, std::size_t count) {
  // At most half full, and emptier while that costs little, since a second probe is mispredicted.
  const std::size_t needed = count * (count <= 4096 ? 4 : 2);
  if (needed > slots_.size()) {
    if (count > (std::size_t{1} << 30)) {
      throw DataError("a set or map cannot hold more than 2^30 elements");
    }
    const std::vector<Slot> old = std::move(slots_);
    slots_.assign(std::bit_ceil(needed), Slot{});
    for (const Slot slot : old) {
      if (slot.tag != 0) place(slot);
    }
  }
  place({tag, static_cast<std::uint32_t>(position)});
}

void PositionIndex::place(Slot slot) {
  std::size_t at = homeOf(slot.tag);
  while (slots_[at].tag != 0) at = after(at);
  slots_[at] = slot;
}

void PositionIndex::remove(std::uint32_t tag, std::size_t position) {
  std::size_t hole = homeOf(tag);
  while (slots_[hole].position != position) hole = after(hole);
  // Later slots move back, so that no search ends early at the hole.
  const std::size_t mask = slots_.size() - 1;
  for (std::size_t at = after(hole); slots_[at].tag != 0; at = after(at)) {
    if (((at - homeOf(slots_[at].tag)) & mask) < ((at - hole) & mask)) continue;
    slots_[hole] = slots_[at];
    hole = at;
  }
  slots_[hole] = {};
}

}  // namespace weir::detail
