#include "weir/window/time_windows.h"

#include <algorithm>
#include <utility>

#include "weir/core/error.h"
#include "window/checks.h"

namespace weir {
namespace {

using namespace std::chrono_literals;
using Wide = __int128_t;

constexpr Duration day = 24h, meanMonth = std::chrono::months(1);

Wide ticksOf(Timestamp time) { return time.time_since_epoch().count(); }

std::int64_t narrow(Wide value) {
  return static_cast<std::int64_t>(std::clamp<Wide>(value, INT64_MIN, INT64_MAX));
}

Timestamp timeOf(Wide ticks) { return Timestamp(Duration(narrow(ticks))); }

std::int64_t floorDivide(Wide value, Duration by) {
  // A 128-bit division is several times slower, and only times near the extremes need it.
  const std::int64_t small = narrow(value);
  const Wide quotient = small == value ? small / by.count() : value / by.count();
  return narrow(quotient - (quotient * by.count() > value));
}

std::string monthsText(Duration length) {
  const std::int64_t count = length / meanMonth;
  return std::to_string(count) + (count == 1 || count == -1 ? " month" : " months");
}

void checkOverlap(Duration size, Duration slide, const std::string& slideName) {
  if (size / slide <= TimeWindows::overlapMax) return;
  throw UsageError("windows of " + toString(size) + " every " + toString(slide) +
                   " put each tuple in more than " + std::to_string(TimeWindows::overlapMax) +
                   " windows: use a longer " + slideName);
}

void checkOffset(Duration offset, Duration spacing) {
  if (offset < spacing && offset > -spacing) return;
  throw UsageError("a window's offset (" + toString(offset) + ") must be shorter than the " +
                   toString(spacing) + " between two windows' starts");
}

void checkCalendarLength(int count, int countMax, const std::string& unit) {
  if (count >= 1 && count <= countMax) return;
  throw UsageError("a calendar window must have 1 to " + std::to_string(countMax) + ' ' + unit +
                   ", not " + std::to_string(count));
}

}  // namespace

TimeWindows::TimeWindows(Kind kind, Duration size, Duration slide, Duration offset,
                         std::optional<TimeZone> zone)
    : kind_(kind), size_(size), slide_(slide), offset_(offset), zone_(std::move(zone)) {}

Timestamp TimeWindows::localMidnight(std::int64_t index) const {
  using namespace std::chrono;
  const Duration unit = kind_ == Kind::Months ? meanMonth : 24h;
  // Any date this far from 1970 is beyond the range of times, and within that of the calendar.
  const Wide unitsMax = Wide{Duration::max() / unit} * 2;
  const std::int64_t units =
      narrow(std::clamp(Wide{index} * (slide_ / unit) + offset_ / unit, -unitsMax, unitsMax));
  const local_days date = kind_ == Kind::Months ? local_days((1970y / January + months(units)) / 1)
                                                : local_days(days(units));
  const auto midnight = zone_->toInstants(date).earliest;
  return timeOf(Wide{midnight.time_since_epoch().count()} * Duration(1s).count());
}

Window TimeWindows::operator[](std::int64_t index) const {
  if (zone_) return {localMidnight(index), localMidnight(narrow(Wide{index} + 1))};
  const Wide start = Wide{index} * slide_.count() + offset_.count();
  if (!cumulates()) return {timeOf(start), timeOf(start + size_.count())};
  // Only one window of a period may end at `maxTime`, so that no two are the same.
  if (start >= ticksOf(maxTime)) return {maxTime, maxTime};
  const Wide period = floorDivide(start - offset_.count(), size_);
  return {timeOf(period * size_.count() + offset_.count()), timeOf(start + slide_.count())};
}

std::int64_t TimeWindows::firstIndex(Timestamp time) const {
  if (zone_) return lastIndex(time);
  if (cumulates()) return floorDivide(ticksOf(time) - offset_.count(), slide_);
  return floorDivide(ticksOf(time) - offset_.count() - size_.count() + slide_.count(), slide_);
}

std::int64_t TimeWindows::lastIndex(Timestamp time) const {
  if (cumulates()) {
    const Wide period = floorDivide(ticksOf(time) - offset_.count(), size_);
    return std::min(narrow((period + 1) * wholeSlides() - 1), firstIndex(maxTime - tick));
  }
  std::int64_t index = floorDivide(ticksOf(time) - offset_.count(), slide_);
  if (zone_) {
    // That is by UTC and months of equal length, and is at most one from the local calendar.
    while (time < localMidnight(index)) --index;
    while (time < maxTime && time >= localMidnight(index + 1)) ++index;
  }
  return index;
}

Window TimeWindows::sliceAt(Timestamp time) const {
  if (cumulates()) {
    const Wide start = Wide{firstIndex(time)} * slide_.count() + offset_.count();
    return {timeOf(start), timeOf(start + slide_.count())};
  }
  const std::int64_t last = lastIndex(time);
  if (zone_ || size_ == slide_) return (*this)[last];
  const Wide lastStart = Wide{last} * slide_.count() + offset_.count();
  const Wide firstEnd = Wide{firstIndex(time)} * slide_.count() + offset_.count() + size_.count();
  return {timeOf(std::max(lastStart, firstEnd - slide_.count())),
          timeOf(std::min(lastStart + slide_.count(), firstEnd))};
}

std::string TimeWindows::describe() const {
  const auto textOf = [&](Duration length) {
    return kind_ == Kind::Months ? monthsText(length) : toString(length);
  };
  std::string text = "windows of " + textOf(size_);
  if (slide_ != size_) text += (cumulates() ? " cumulating every " : " every ") + textOf(slide_);
  if (offset_ != 0s) text += " offset by " + textOf(offset_);
  return zone_ ? text + " in " + zone_->name() : text;
}

TimeWindows sliding(Duration size, Duration slide, Duration offset) {
  detail::checkedPositive("a window's size", size);
  detail::checkedPositive("a window's slide", slide);
  checkOffset(offset, slide);
  checkOverlap(size, slide, "slide");
  return {TimeWindows::Kind::Sliding, size, slide, offset};
}

TimeWindows tumbling(Duration size, Duration offset) { return sliding(size, size, offset); }

TimeWindows cumulating(Duration size, Duration step, Duration offset) {
  detail::checkedPositive("a window's size", size);
  detail::checkedPositive("a window's step", step);
  if (size % step != 0s) {
    throw UsageError("a cumulating window's size (" + toString(size) +
                     ") must be a multiple of its step (" + toString(step) + ')');
  }
  checkOffset(offset, size);
  checkOverlap(size, step, "step");
  if (size == step) return tumbling(size, offset);
  return {TimeWindows::Kind::Cumulating, size, step, offset};
}

TimeWindows calendarDays(const std::string& zone, int days, int offsetDays) {
  checkCalendarLength(days, 36'600, "days");
  return {TimeWindows::Kind::Days, days * day, days * day, offsetDays % days * day, TimeZone(zone)};
}

TimeWindows calendarMonths(const std::string& zone, int months, int offsetMonths) {
  checkCalendarLength(months, 1200, "months");
  const Duration size = months * meanMonth;
  return {TimeWindows::Kind::Months, size, size, offsetMonths % months * meanMonth, TimeZone(zone)};
}

TimeWindows calendarQuarters(const std::string& zone, int offsetMonths) {
  return calendarMonths(zone, 3, offsetMonths);
}

TimeWindows calendarYears(const std::string& zone, int offsetMonths) {
  return calendarMonths(zone, 12, offsetMonths);
}

}  // namespace weir
