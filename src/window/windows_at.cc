#include "weir/window/detail/windows_at.h"

#include <utility>

namespace weir::detail {

const std::vector<Window>& WindowsAt::workOut(const TimeWindows& windows, Timestamp time) {
  // The one that is kept is the nearer, so that a stray time is soon forgotten.
  const bool later = time >= answers_[0].slice.start;
  if (!later || time >= answers_[1].slice.start) std::swap(answers_[0], answers_[1]);
  Answer& answer = answers_[later];
  answer.slice = windows.sliceAt(time);
  answer.windows.clear();
  const std::int64_t first = windows.firstIndex(time);
  for (std::int64_t index = windows.lastIndex(time); index >= first; --index) {
    answer.windows.push_back(windows[index]);
  }
  return answer.windows;
}

}  // namespace weir::detail
