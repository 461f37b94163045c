#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <type_traits>
#include <utility>

#include "weir/core/time.h"
#include "weir/operators/detail/silence.h"
#include "weir/operators/stages.h"

namespace weir {

namespace detail {

void checkEventTimeOptions(const EventTimeOptions& options);

/// Stores the watermark ahead of each time, and returns that after the last.
Timestamp stampWatermarks(std::span<const Timestamp> times, Duration behind, Timestamp* watermarks);

/// A time beyond the range of `Timestamp` becomes `maxTime`.
template <class Time>
Timestamp toTimestamp(Time time) {
  static_assert(std::is_convertible_v<Time, Timestamp>,
                "event time must be a weir::Timestamp or another std::chrono::sys_time; for an "
                "epoch number, return std::chrono::sys_time(std::chrono::milliseconds(number))");
  std::int64_t ticks = 0;
  const bool overflow = __builtin_mul_overflow(
      time.time_since_epoch().count(), Duration(typename Time::duration(1)).count(), &ticks);
  return overflow ? maxTime : Timestamp(Duration(ticks));
}

}  // namespace detail

/// Gives each tuple the event time that `selector` picks. After each tuple, the watermark is one
/// tick less than the greatest believable time so far minus the lag.
template <class T, class Selector>
class AssignTime final : public detail::FunctionStage<T, T, Selector> {
 public:
  AssignTime(Selector selector, const EventTimeOptions& options)
      : AssignTime::FunctionStage(std::move(selector), OutputTime::Assigned, options.lag),
        options_(options) {
    detail::checkEventTimeOptions(options);
    behind_ = options.lag + tick;
  }

  // Looks at this batch alone. The runtime has the batches in order, and applies the jump guard.
  Batch<T> apply(const Batch<T>& batch, Scratch<T> scratch) const override {
    scratch.reserve(batch.size());
    Timestamp* const times = scratch.times();
    const T* const tuples = batch.tuples.data();
#pragma GCC unroll 4
    for (std::size_t i = 0, size = batch.size(); i < size; ++i) {
      times[i] = detail::toTimestamp(this->call(tuples[i]));
    }
    const Timestamp after =
        detail::stampWatermarks({times, batch.size()}, behind_, scratch.watermarks());
    return {batch.tuples, {times, scratch.watermarks(), minTime, after}};
  }

 private:
  const EventTimeOptions* timeOptions() const override { return &options_; }

  Timestamp greatestTime(const detail::RawBatch& batch) const override {
    Timestamp greatest = minTime;
    for (const T& tuple : batch.as<T>())
      greatest = std::max(greatest, detail::toTimestamp(this->call(tuple)));
    return greatest == maxTime ? minTime : greatest;
  }

  EventTimeOptions options_;
  Duration behind_{};
};

}  // namespace weir
