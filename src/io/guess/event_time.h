#pragma once

#include "io/guess/profile.h"

namespace weir::guess {

/// Sets the event time of `profile`, and what goes with it. It is `wanted`, or else the time that
/// most rows have and that moves on most steadily.
void chooseEventTime(Profile& profile, const Sample& sample, const std::string& wanted);

}  // namespace weir::guess
