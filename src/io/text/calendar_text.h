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
  bool namesNoYear = false;
};

/// `order` becomes known if the date shows it. `year` is for a date that names none.
Outcome parseCalendarText(std::string_view text, DateOrder& order, std::optional<int> year,
                          ClockReading& reading);

/// Such as "23:59", "23:59:59.25" or "11:59 PM".
Outcome parseTimeOfDay(std::string_view text, Duration& sinceMidnight);

/// Whether it starts with a whole year, and so says nothing of its column's order of dates.
inline bool isIsoDate(std::string_view text) { return text.find('-') == 4; }

/// How far "+05:30" or "GMT-4" is ahead of UTC. Empty for other text.
std::optional<std::chrono::seconds> offsetOf(std::string_view text);

}  // namespace weir
