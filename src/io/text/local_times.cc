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

Outcome RecentTimes::parseNext(ValueContext& context, const std::function<Outcome()>& parse) const {
  using std::chrono::days;
  const Timestamp latest = last[0].instant;
  if (latest == minTime) return parse();
  const int year =
      static_cast<int>(std::chrono::year_month_day(std::chrono::floor<days>(latest)).year());
  const auto parseIn = [&](int other) {
    context.year = other;
    return parse();
  };
  const auto step = [&] { return context.localTime.value_or(latest) - latest; };
  if (Outcome problem = parseIn(year)) {
    // Only the next year may have the 29 February that follows a December.
    const bool comesSoon = !parseIn(year + 1) && step() < days(185);
    return comesSoon ? Outcome() : problem;
  }
  if (!context.namesNoYear) return {};
  return step() < -days(180)  ? parseIn(year + 1)
         : step() > days(358) ? parseIn(year - 1)
                              : Outcome();
}

}  // namespace weir
