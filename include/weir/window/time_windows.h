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

  /// Whether the windows of a period share their start, so that only their ends slide.
  bool cumulates() const { return kind_ == Kind::Cumulating; }

  /// How many slides fit in the longest window.
  std::int64_t wholeSlides() const { return size_ / slide_; }

  /// From one window's end to the next; nominal for calendar windows.
  Duration slide() const { return slide_; }

 private:
  friend TimeWindows sliding(Duration size, Duration slide, Duration offset);
  friend TimeWindows calendarDays(const std::string& zone, int days, int offsetDays);
  friend TimeWindows cumulating(Duration size, Duration step, Duration offset);
  friend TimeWindows calendarMonths(const std::string& zone, int months, int offsetMonths);

  enum class Kind : std::uint8_t { Sliding, Cumulating, Days, Months };

  TimeWindows(Kind kind, Duration size, Duration slide, Duration offset,
              std::optional<TimeZone> zone = {});
  Timestamp localMidnight(std::int64_t index) const;

  Kind kind_;
  /// A month counts as `std::chrono::months`.
  Duration size_, slide_, offset_;
  std::optional<TimeZone> zone_;
};

/// Windows of `size` that start every `slide`, counted from `offset` after the Unix epoch.
/// Throws `UsageError` unless both are positive and the offset is shorter than the slide.
TimeWindows sliding(Duration size, Duration slide, Duration offset = {});

/// Windows of `size`, back to back.
TimeWindows tumbling(Duration size, Duration offset = {});

/// Periods of `size`, counted from `offset` after the Unix epoch. A period has a window from its
/// start to the end of each `step` in it. Throws `UsageError` unless both are positive, the size is
/// a multiple of the step, and the offset is shorter than the size.
TimeWindows cumulating(Duration size, Duration step, Duration offset = {});

/// Windows from one local midnight in `zone` to another, `days` later. A day lasts 23 or 25 hours
/// when the clocks change. Days count from Thursday 1970-01-01 plus `offsetDays`, so
/// `calendarDays(zone, 7, 4)` gives weeks that start on Monday.
TimeWindows calendarDays(const std::string& zone, int days = 1, int offsetDays = 0);

/// Windows from local midnight in `zone` on the first of a month to the same `months` later. Months
/// count from January 1970 plus `offsetMonths`.
TimeWindows calendarMonths(const std::string& zone, int months = 1, int offsetMonths = 0);

/// Windows of 3 and of 12 months. `calendarYears(zone, 3)` gives years that start in April.
TimeWindows calendarQuarters(const std::string& zone, int offsetMonths = 0);
TimeWindows calendarYears(const std::string& zone, int offsetMonths = 0);

}  // namespace weir
