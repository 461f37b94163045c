#pragma once

#include <cstdint>
#include <tuple>

#include "weir/window/aggregate.h"
#include "weir/window/detail/timer_wheel.h"

namespace weir::detail {

/// The cleanup time is the window's own, and not a timer that a trigger could delete.
enum class Deadline : std::uint8_t { EventTimer, Cleanup, ProcessingTimer };

struct PaneAlarm {
  Timestamp time;
  Arrival birth;
  /// The start or end of the pane's window, which orders the panes that one tuple has opened.
  Timestamp bound;
  std::uint32_t pane, serial;
  Deadline deadline;

  bool operator<(const PaneAlarm& other) const {
    return std::tie(time, birth, bound) < std::tie(other.time, other.birth, other.bound);
  }
};

/// The wheel of all triggered windows, which is compiled once.
class PaneAlarms {
 public:
  PaneAlarms();
  PaneAlarms(PaneAlarms&& other) noexcept;
  PaneAlarms& operator=(PaneAlarms&& other) noexcept;
  ~PaneAlarms();

  void push(const PaneAlarm& alarm);
  Timestamp earliest() const { return wheel_.earliest(); }
  /// Takes the least alarm, if its time is at or before `limit`.
  bool pop(Timestamp limit, PaneAlarm& alarm);

 private:
  TimerWheel<PaneAlarm> wheel_;
};

}  // namespace weir::detail
