#include "weir/window/detail/slice_folder.h"

#include "weir/core/detail/widest.h"

namespace weir::detail {
namespace {

/// Addresses are chosen by masks: that has no branch, and the compiler can do eight at once.
[[gnu::always_inline]] inline void locateEach(const RecentTables recent, const Timestamp* times,
                                              std::span<const std::uint32_t> numbers,
                                              void** __restrict slots) {
  const auto slotBytes = static_cast<std::uint32_t>(recent.slotBytes);
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const std::uint32_t offset = numbers[i] * slotBytes;
    auto slot = reinterpret_cast<std::uintptr_t>(recent.elsewhere);
    for (const RecentTables::Table& table : recent.tables) {
      const std::uintptr_t holds =
          -std::uintptr_t{bitsOf(times[i]) - bitsOf(table.start) < table.ticks};
      slot = (slot & ~holds) | ((reinterpret_cast<std::uintptr_t>(table.slots) + offset) & holds);
    }
    slots[i] = reinterpret_cast<void*>(slot);  // NOLINT(performance-no-int-to-ptr)
  }
}

}  // namespace

void locate(const RecentTables& recent, const Timestamp* times,
            std::span<const std::uint32_t> numbers, void** slots) {
  runWidest([&]() __attribute__((always_inline)) { locateEach(recent, times, numbers, slots); });
}

}  // namespace weir::detail
