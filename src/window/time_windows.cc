#include "weir/window/time_windows.h"

#include <algorithm>
#include <utility>

#include "weir/core/error.h"
#include "window/checks.h"

namespace weir {
namespace {

using namespace std::chrono_literals;
using Wide = __int128_t;

constexpr Duration day = 24h;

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

}  // namespace

TimeWindows::TimeWindows(Duration size, Duration slide, Duration offset,
                         std::optional<TimeZone> zone)
    : size_(size), slide_(slide), offset_(offset), zone_(std::move(zone)) {}

Timestamp TimeWindows::localMidnight(std::int64_t index) const {
  const std::chrono::local_days date{std::chrono::days(index * (slide_ / day) + offset_ / day)};
  const auto midnight = zone_->toInstants(date).earliest;
  return timeOf(Wide{midnight.time_since_epoch().count()} * Duration(1s).count());
}

Window TimeWindows::operator[](std::int64_t index) const {
  if (zone_) return {localMidnight(index), localMidnight(index + 1)};
  const Wide start = Wide{index} * slide_.count() + offset_.count();
  return {timeOf(start), timeOf(start + size_.count())};
}

std::int64_t TimeWindows::firstIndex(Timestamp time) const {
  if (zone_) return lastIndex(time);
  return floorDivide(ticksOf(time) - offset_.count() - size_.count() + slide_.count(), slide_);
}

std::int64_t TimeWindows::lastIndex(Timestamp time) const {
  std::int64_t index = floorDivide(ticksOf(time) - offset_.count(), slide_);
  if (zone_) {
    // That is the day in UTC, which is at most one from the local day.
    while (time < localMidnight(index)) --index;
    while (time < maxTime && time >= localMidnight(index + 1)) ++index;
  }
  return index;
}

Window TimeWindows::sliceAt(Timestamp time) const {
  const std::int64_t last = lastIndex(time);
  if (zone_ || size_ == slide_) return (*this)[last];
  const Wide lastStart = Wide{last} * slide_.count() + offset_.count();
  const Wide firstEnd = Wide{firstIndex(time)} * slide_.count() + offset_.count() + size_.count();
  return {timeOf(std::max(lastStart, firstEnd - slide_.count())),
          timeOf(std::min(lastStart + slide_.count(), firstEnd))};
}

std::string TimeWindows::describe() const {
  std::string text = "windows of " + toString(size_);
  if (slide_ != size_) text += " every " + toString(slide_);
  if (offset_ != 0s) text += " offset by " + toString(offset_);
  return zone_ ? text + " in " + zone_->name() : text;
}

TimeWindows sliding(Duration size, Duration slide, Duration offset) {
  detail::checkedPositive("a window's size", size);
  detail::checkedPositive("a window's slide", slide);
  if (offset >= slide || offset <= -slide) {
    throw UsageError("a window's offset (" + toString(offset) + ") must be shorter than the " +
                     toString(slide) + " between two windows' starts");
  }
  if (size / slide > TimeWindows::overlapMax) {
    throw UsageError("windows of " + toString(size) + " every " + toString(slide) +
                     " put each tuple in more than " + std::to_string(TimeWindows::overlapMax) +
                     " windows: use a longer slide");
  }
  return {size, slide, offset, std::nullopt};
}

TimeWindows tumbling(Duration size, Duration offset) { return sliding(size, size, offset); }

TimeWindows calendarDays(const std::string& zone, int days, int offsetDays) {
  constexpr int daysMax = 36'600;
  if (days < 1 || days > daysMax) {
    throw UsageError("a calendar window must have 1 to " + std::to_string(daysMax) + " days, not " +
                     std::to_string(days));
  }
  return {days * day, days * day, offsetDays % days * day, TimeZone(zone)};
}

}  // namespace weir
