#include "weir/window/detail/pane_alarms.h"

namespace weir::detail {

PaneAlarms::PaneAlarms() = default;
PaneAlarms::PaneAlarms(PaneAlarms&& other) noexcept = default;
PaneAlarms& PaneAlarms::operator=(PaneAlarms&& other) noexcept = default;
PaneAlarms::~PaneAlarms() = default;

void PaneAlarms::push(const PaneAlarm& alarm) { wheel_.push(alarm); }

bool PaneAlarms::pop(Timestamp limit, PaneAlarm& alarm) {
  if (wheel_.peek(limit) == nullptr) return false;
  alarm = wheel_.pop();
  return true;
}

}  // namespace weir::detail
