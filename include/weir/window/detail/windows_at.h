#pragma once

#include <array>
#include <vector>

#include "weir/window/time_windows.h"

namespace weir::detail {

/// The windows that hold a time, latest first. Times of one slice have the same windows, and those
/// of a stream jump between neighbours, so the answers for two slices are kept.
class WindowsAt {
 public:
  /// `windows` must be the same in every call. The answer lasts until the next.
  const std::vector<Window>& operator()(const TimeWindows& windows, Timestamp time) {
    const Answer& answer = answers_[time >= answers_[1].slice.start];
    return time >= answer.slice.start && time < answer.slice.end ? answer.windows
                                                                 : workOut(windows, time);
  }

 private:
  struct Answer {
    Window slice;
    std::vector<Window> windows;
  };

  const std::vector<Window>& workOut(const TimeWindows& windows, Timestamp time);

  /// In order of time.
  std::array<Answer, 2> answers_;
};

}  // namespace weir::detail
