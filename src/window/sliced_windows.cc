#include "weir/window/detail/sliced_windows.h"

namespace weir::detail {

std::int64_t firstWindowOf(const TimeWindows& windows, Window slice, bool eachWindowIsASlice) {
  checkLoaded(slice.start < slice.end);
  const Timestamp time = slice.end - tick;
  // The ends of the last windows saturate, so only their starts tell them apart.
  const std::int64_t first = eachWindowIsASlice && slice.end == maxTime
                                 ? windows.lastIndex(slice.start)
                                 : windows.firstIndex(time);
  checkLoaded(slice == (eachWindowIsASlice ? windows[first] : windows.sliceAt(time)));
  return first;
}

}  // namespace weir::detail
