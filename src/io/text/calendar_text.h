#pragma once

// The spellings of a date and a time of day that need no format.

#include <chrono>
#include <optional>
#include <string_view>

#include "io/text/problem.h"
#include "weir/core/time.h"
#include "weir/io/read_options.h"

namespace weir {

/// What a calendar and a clock showed, and the clock's distance from UTC if the text gave it.
struct ClockReading {
  std::chrono::local_seconds seconds;
  Duration fraction{};
  std::optional<std::chrono::seconds> offset;
};

Outcome parseCalendarText(std::string_view text, DateOrder order, ClockReading& reading);

}  // namespace weir
