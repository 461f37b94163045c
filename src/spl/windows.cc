#include "weir/spl/detail/windows.h"

#include <cmath>

#include "weir/spl/detail/error.h"

namespace weir::spl {

Duration toDuration(double seconds) {
  if (!(std::abs(seconds) < 9e9)) {
    throw UsageError(weir::detail::exactText(seconds) +
                     " seconds is no length of time for a window: the most is 285 years");
  }
  // Apart, as a long time in nanoseconds has more digits than a double.
  const double whole = std::trunc(seconds);
  return std::chrono::seconds(std::llround(whole)) +
         Duration(std::llround((seconds - whole) * 1e9));
}

std::string describeAggregate(const std::string& window, const PartitionEviction& eviction,
                              const std::string& contents) {
  return "a window (" + window + weir::detail::policy::describe(eviction) + ") " + contents;
}

void fold::throwUnequalLists(std::size_t one, std::size_t other) {
  throw RuntimeError("lists are aggregated element by element, but one has the size " +
                     std::to_string(one) + " and another " + std::to_string(other));
}

void fold::throwTooNarrow(const std::string& value, std::size_t bits) {
  throw RuntimeError(
      "the sum or count " + value + " does not fit in " + std::to_string(bits) +
      " bits: give Sum a wider argument, as in Sum((int64)size), or Sum(1l) to count");
}

std::string fold::Sum<std::string>::result(const State& state) {
  std::string all;
  for (const auto& each : state) all += each.second;
  return all;
}

}  // namespace weir::spl
