#pragma once

#include <string>
#include <string_view>

#include "io/guess/sample.h"

namespace weir::guess {

/// What a file says of the zone of times that name none.
struct ZoneHint {
  /// One that a reader takes. Otherwise empty.
  std::string zone;
  /// Words that speak of a zone without settling it, such as "EST".
  std::string mention;
};

/// From `heading`, as in "Time, GMT-04:00", or else from a column of zones.
ZoneHint zoneHintOf(const std::string& heading, const Sample& sample);

/// Whether a column of this name may hold the zone of a time.
bool suggestsZone(std::string_view name);

}  // namespace weir::guess
