#pragma once

#include <cstdint>
#include <string>

#include "weir/io/schema.h"

namespace weir::detail {

/// As "2024-02-29". A year before 0 or after 9999 has a sign.
void appendDate(std::int64_t days, std::string& text);

/// As "23:59:59.250". The fraction has no more digits than it needs, in steps of `digitsAtOnce`.
void appendTimeOfDay(std::int64_t nanoseconds, int digitsAtOnce, std::string& text);

/// Both, with `between` between.
void appendDateAndTime(Schema::SplitTime time, char between, int digitsAtOnce, std::string& text);

}  // namespace weir::detail
