#pragma once

#include <optional>
#include <string_view>

#include "io/guess/profile.h"

namespace weir::guess {

/// Sets the event time of `profile`, and what goes with it. It is in the column `wanted`, or else
/// is the time that most rows have and that moves on most steadily.
void chooseEventTime(Profile& profile, const Sample& sample, std::optional<std::size_t> wanted);

/// Counts of a small unit pass for times, but seldom for recent ones.
bool mayBeDurations(const Trial& trial);

/// Only a name tells a count of seconds from any other large number.
bool suggestsTime(std::string_view name);

}  // namespace weir::guess
