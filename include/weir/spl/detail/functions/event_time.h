#pragma once

// The namespace spl.eventtime. A resolution is a `Sys.Resolution`.

#include <concepts>
#include <cstdint>

#include "weir/spl/detail/operations.h"

namespace weir::spl::fn {

template <class Resolution>
std::int64_t nanosecondsIn(Resolution resolution) {
  const auto index = static_cast<std::uint32_t>(resolution);
  return index == 0 ? 1'000'000 : index == 1 ? 1'000 : 1;
}

template <std::integral Ticks, class Resolution>
Instant toTimestamp(Ticks ticks, Resolution resolution) {
  return op::instantOf(ticks, nanosecondsIn(resolution));
}

template <class Resolution>
std::uint64_t uint64TicksFromTimestamp(const Instant& time, Resolution resolution) {
  const auto unit = static_cast<std::uint64_t>(nanosecondsIn(resolution));
  return static_cast<std::uint64_t>(time.seconds) * (nanosecondsPerSecond / unit) +
         time.nanoseconds / unit;
}

template <class Resolution>
std::int64_t int64TicksFromTimestamp(const Instant& time, Resolution resolution) {
  return static_cast<std::int64_t>(uint64TicksFromTimestamp(time, resolution));
}

}  // namespace weir::spl::fn
