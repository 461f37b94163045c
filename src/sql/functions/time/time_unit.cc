#include "sql/functions/time/time_unit.h"

#include <array>

#include "io/text/ascii.h"
#include "sql/eval/calendar.h"

namespace weir::sql {

TimeUnit takeUnit(Call& call, std::size_t index, TimeUnit last) {
  static constexpr std::array<std::string_view, 19> names{
      "MILLENNIUM", "CENTURY", "DECADE", "YEAR",    "QUARTER",     "MONTH",       "WEEK",
      "DAY",        "HOUR",    "MINUTE", "SECOND",  "MILLISECOND", "MICROSECOND", "NANOSECOND",
      "DOW",        "DOY",     "ISODOW", "ISOYEAR", "EPOCH"};
  const auto respell = [&](std::string_view word) {
    call.arguments[index] = constantOf(Value::ofText(word), Type::string());
  };
  if (const Value* const given = call.constant(index)) {
    std::string_view word = given->text();
    consume(word, "SQL_TSI_");
    if (word.ends_with('S') || word.ends_with('s')) word.remove_suffix(1);
    respell(word);
  }
  const std::size_t unit =
      call.keyword(index, std::span(names).first(static_cast<std::size_t>(last) + 1));
  respell(names[unit]);
  return static_cast<TimeUnit>(unit);
}

std::int64_t monthsIn(TimeUnit unit) {
  static constexpr std::array counts{12'000, 1200, 120, 12, 3, 1};
  return counts[static_cast<std::size_t>(unit)];
}

std::int64_t nanosecondsIn(TimeUnit unit) {
  static constexpr std::array<std::int64_t, 8> counts{7 * nanosecondsPerDay,
                                                      nanosecondsPerDay,
                                                      3600 * nanosecondsPerSecond,
                                                      60 * nanosecondsPerSecond,
                                                      nanosecondsPerSecond,
                                                      nanosecondsPerMillisecond,
                                                      1000,
                                                      1};
  return counts[static_cast<std::size_t>(unit) - static_cast<std::size_t>(TimeUnit::Week)];
}

}  // namespace weir::sql
