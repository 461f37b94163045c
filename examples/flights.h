#pragma once

// Departures from New York's airports. Members find their columns by name: depTime reads dep_time.

#include <chrono>
#include <optional>
#include <string>

#include "weir/weir.h"

struct Flight {
  std::string origin;
  weir::Timestamp timeHour;
  int minute = 0;
  /// Local clock readings as HHMM. A cancelled flight has no departure, and no delay.
  int schedDepTime = 0;
  std::optional<int> depTime, depDelay;

  weir::Timestamp scheduled() const { return timeHour + std::chrono::minutes(minute); }
  bool cancelled() const { return !depTime; }
  bool leftAfterMidnight() const { return depTime < schedDepTime && depDelay > 0; }
};
WEIR_FIELDS(Flight, origin, timeHour, minute, schedDepTime, depTime, depDelay);
