#include "io/guess/event_time.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "io/text/names.h"

namespace weir::guess {
namespace {

Duration distanceOf(Timestamp from, Timestamp to) {
  const WideInteger ticks =
      WideInteger{to.time_since_epoch().count()} - from.time_since_epoch().count();
  return Duration(static_cast<std::int64_t>(std::min<WideInteger>(ticks, INT64_MAX)));
}

/// How many of the times go beyond all before them, in the direction that has more. A time of
/// loading seldom does, and nor does a date of birth.
std::size_t advancesOf(const std::vector<Timestamp>& times) {
  Timestamp least = maxTime, greatest = minTime;
  std::size_t rises = 0, falls = 0;
  for (const Timestamp time : times) {
    rises += std::exchange(greatest, std::max(greatest, time)) < time ? 1 : 0;
    falls += std::exchange(least, std::min(least, time)) > time ? 1 : 0;
  }
  return std::max(rises, falls);
}

}  // namespace

void chooseEventTime(Profile& profile, const Sample& sample, const std::string& wanted) {
  const auto isWanted = [&](std::size_t column) {
    return likeness(wanted, sample.columns[column].name) != Likeness::None;
  };
  std::tuple<bool, bool, std::size_t> best;
  for (std::size_t i = 0; i < profile.attributes.size(); ++i) {
    const Profile::Attribute& attribute = profile.attributes[i];
    const std::vector<Timestamp>& times = attribute.trial.times;
    if (attribute.type != Type::Time || attribute.trial.doubt) continue;
    // A time that most rows lack is some later event's, such as when an order was cancelled.
    if (wanted.empty() ? 3 * times.size() < sample.rows.size()
                       : std::ranges::none_of(attribute.columns, isWanted)) {
      continue;
    }
    const std::size_t advances = advancesOf(times);
    const std::tuple merit(advances > 1, times.size() == sample.rows.size(), advances);
    if (merit <= best) continue;
    best = merit;
    profile.time = i;
  }
  if (!profile.time) return;
  Timestamp least = maxTime, greatest = minTime;
  profile.wholeDays = true;
  for (const Timestamp time : profile.attributes[*profile.time].trial.times) {
    least = std::min(least, time);
    greatest = std::max(greatest, time);
    profile.disorder = std::max(profile.disorder, distanceOf(time, greatest));
    profile.wholeDays &= time.time_since_epoch() % std::chrono::days(1) == Duration::zero();
  }
  profile.span = distanceOf(least, greatest);
}

}  // namespace weir::guess
