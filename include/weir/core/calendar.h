#pragma once

// What calendars and clocks show, in no zone. A date is a `std::chrono::sys_days`.

#include <chrono>
#include <compare>

#include "weir/core/fields.h"
#include "weir/core/time.h"

namespace weir {

/// From 00:00:00 to just before midnight.
struct TimeOfDay {
  Duration sinceMidnight{};
  auto operator<=>(const TimeOfDay&) const = default;
};
WEIR_FIELDS(TimeOfDay, sinceMidnight);

/// A date and a time of day, from the year 1678 to 2261. Unlike a `Timestamp`, it is no instant.
using LocalTimestamp = std::chrono::local_time<Duration>;

}  // namespace weir
