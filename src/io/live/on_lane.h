#pragma once

#include <functional>

#include "io/live/alarm.h"
#include "weir/runtime/operator_context.h"

namespace weir::detail {

/// For a source's own thread: runs `task` on the lane, behind all that the source has submitted,
/// and waits for it. What the task throws is thrown here. If `alarm` rings first, it is not run.
void runOnLane(OperatorContext& source, const Alarm& alarm, const std::function<void()>& task);

}  // namespace weir::detail
