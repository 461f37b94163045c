#include "weir/operators/detail/event_time.h"

#include <cstring>

#include "weir/core/detail/widest.h"
#include "weir/core/error.h"

namespace weir::detail {
namespace {

[[noreturn]] void throwTimeOutOfRange() {
  throw DataError(
      "an event time lies outside the years 1678 to 2261: check the unit of the number that it "
      "was made from");
}

#ifdef WEIR_WIDE

/// Finds the running maximum of eight times in three steps. Returns how many times it has done.
WEIR_WIDE std::size_t stampByEights(std::span<const Timestamp> times, Duration behind,
                                    Timestamp& greatest, Timestamp* watermarks) {
  using Eight [[gnu::vector_size(64)]] = std::int64_t;
  const auto raise = [](Eight& lanes, const Eight& to)
                         WEIR_WIDE { lanes = lanes < to ? to : lanes; };
  Eight before = Eight{} + greatest.time_since_epoch().count(), least{};
  std::size_t done = 0;
  for (; done + 8 <= times.size(); done += 8) {
    Eight most;
    std::memcpy(&most, &times[done], sizeof most);
    least = most < least ? most : least;
    raise(most, __builtin_shufflevector(most, most, 0, 0, 2, 2, 4, 4, 6, 6));
    raise(most, __builtin_shufflevector(most, most, 0, 1, 1, 1, 4, 5, 5, 5));
    raise(most, __builtin_shufflevector(most, most, 0, 1, 2, 3, 3, 3, 3, 3));
    Eight ahead = __builtin_shufflevector(before, most, 0, 8, 9, 10, 11, 12, 13, 14);
    raise(ahead, before);
    ahead -= behind.count();
    std::memcpy(static_cast<void*>(watermarks + done), &ahead, sizeof ahead);
    raise(before, __builtin_shufflevector(most, most, 7, 7, 7, 7, 7, 7, 7, 7));
  }
  greatest = Timestamp(Duration(before[0]));
  for (int lane = 0; lane < 8; ++lane) {
    if (Timestamp(Duration(least[lane])) == minTime || greatest == maxTime) throwTimeOutOfRange();
  }
  return done;
}

#endif

}  // namespace

void checkEventTimeOptions(const EventTimeOptions& options) {
  if (options.lag < Duration{} || options.lag == Duration::max()) {
    throw UsageError("the lag must be zero or more, and finite, not " + toString(options.lag));
  }
  if (options.jumpLimit && (*options.jumpLimit < tick || options.jumpConfirmations < 1)) {
    throw UsageError("jumpLimit and jumpConfirmations must be positive");
  }
  if (options.idleTimeout.value_or(tick) < tick || options.advanceAfter.value_or(tick) < tick) {
    throw UsageError("idleTimeout and advanceAfter must be more than 0");
  }
}

Timestamp stampWatermarks(std::span<const Timestamp> times, Duration behind,
                          Timestamp* watermarks) {
  Timestamp greatest = minTime + behind;
  std::size_t i = 0;
#ifdef WEIR_WIDE
  if (hasWideVectors()) i = stampByEights(times, behind, greatest, watermarks);
#endif
  for (; i < times.size(); ++i) {
    const Timestamp time = times[i];
    if (time == minTime || time == maxTime) throwTimeOutOfRange();
    watermarks[i] = greatest - behind;
    greatest = std::max(greatest, time);
  }
  return greatest - behind;
}

}  // namespace weir::detail
