#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "weir/core/fields.h"
#include "weir/core/time.h"
#include "weir/core/time_zone.h"

namespace weir {

/// The times from `start` up to, but not including, `end`.
struct Window {
  Timestamp start, end;

  /// The window's last instant: it is complete when the watermark gets there. A window without end
  /// is complete only when the stream is.
  constexpr Timestamp last() const { return end == maxTime ? end : end - tick; }
  auto operator<=>(const Window&) const = default;
};
WEIR_FIELDS(Window, start, end);

/// Windows whose bounds are known before any tuple comes. They are numbered in order of time.
/// Bounds beyond the range of `Timestamp` saturate.
class TimeWindows {
 public:
  /// No tuple may fall in more windows than this.
  static constexpr std::int64_t overlapMax = 10'000'000;

  /// The window of that number, which may be negative.
  Window operator[](std::int64_t index) const;

  /// The windows that hold `time` are `firstIndex(time)` to `lastIndex(time)`. In a gap between
  /// windows, the first is greater than the last.
  std::int64_t firstIndex(Timestamp time) const;
  std::int64_t lastIndex(Timestamp time) const;

  /// The longest stretch around `time` in which no window starts or ends.
  Window sliceAt(Timestamp time) const;

  /// Such as "windows of 1h every 10min".
  std::string describe() const;

  /// Whether a time can lie in more than one window.
  bool overlap() const { return size_ > slide_; }

  /// How many slides fit in a window.
  std::int64_t wholeSlides() const { return size_ / slide_; }

  /// From one window's start to the next; nominal for calendar days.
  Duration slide() const { return slide_; }

 private:
  friend TimeWindows sliding(Duration size, Duration slide, Duration offset);
  friend TimeWindows calendarDays(const std::string& zone, int days, int offsetDays);

  TimeWindows(Duration size, Duration slide, Duration offset, std::optional<TimeZone> zone);
  Timestamp localMidnight(std::int64_t index) const;

  Duration size_, slide_, offset_;
  std::optional<TimeZone> zone_;
};

/// Windows of `size` that start every `slide`, counted from `offset` after the Unix epoch.
/// Throws `UsageError` unless both are positive and the offset is shorter than the slide.
TimeWindows sliding(Duration size, Duration slide, Duration offset = {});

/// Windows of `size`, back to back.
TimeWindows tumbling(Duration size, Duration offset = {});

/// Windows from one local midnight in `zone` to another, `days` later. A day lasts 23 or 25 hours
/// when the clocks change. Days count from Thursday 1970-01-01 plus `offsetDays`, so
/// `calendarDays(zone, 7, 4)` gives weeks that start on Monday.
TimeWindows calendarDays(const std::string& zone, int days = 1, int offsetDays = 0);

}  // namespace weir
