#include "io/text/local_times.h"

namespace weir {

RecentTimes::Verdict RecentTimes::judge(Timestamp first, Duration repeatedAfter) const {
  // Rows that are a little out of order have not stepped back.
  constexpr Duration slack = std::chrono::minutes(1);
  const Timestamp latest = last[0].instant, second = first + repeatedAfter;
  if (repeatedAfter == Duration::zero())
    return {.doubtful = last[0].firstOfTwo && first - slack > latest};
  // In a series of one row an hour, the same hour again is the step back.
  const bool hourly = latest == first && last[1].instant == first - repeatedAfter &&
                      last[2].instant == first - 2 * repeatedAfter;
  const bool steppedBack = latest > first + slack && latest < second + repeatedAfter;
  return {.secondTime = hourly || steppedBack, .doubtful = latest > second + slack};
}

std::optional<int> RecentTimes::year() const {
  if (last[0].instant == minTime) return std::nullopt;
  const std::chrono::year_month_day day(std::chrono::floor<std::chrono::days>(last[0].instant));
  return static_cast<int>(day.year());
}

int RecentTimes::yearsOn(Timestamp next) const {
  if (last[0].instant == minTime) return 0;
  const Duration step = next - last[0].instant;
  return step < -std::chrono::days(180) ? 1 : step > std::chrono::days(358) ? -1 : 0;
}

}  // namespace weir
