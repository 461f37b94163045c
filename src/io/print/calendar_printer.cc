#include "io/print/calendar_printer.h"

#include <array>
#include <chrono>
#include <utility>

#include "io/schema_access.h"

namespace weir::detail {
namespace {

/// The quotient, rounded down, and the remainder.
std::pair<std::int64_t, std::int64_t> divideDown(std::int64_t number, std::int64_t divisor) {
  const std::int64_t rest = number % divisor;
  return {number / divisor - (rest < 0 ? 1 : 0), rest < 0 ? rest + divisor : rest};
}

void putPadded(char* first, std::int64_t value, int width) {
  for (char* digit = first + width; digit != first; value /= 10)
    *--digit = static_cast<char>('0' + value % 10);
}

}  // namespace

// The calendar repeats every 400 years, so any year can borrow its days from one after 1970.
void appendDate(std::int64_t days, std::string& text) {
  const auto [cycles, day] = divideDown(days, 146'097);
  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(day))};
  const std::int64_t year = static_cast<int>(date.year()) + 400 * cycles;
  if (year < 0 || year > 9999) text += year < 0 ? '-' : '+';
  if (std::abs(year) > 9999) text += std::to_string(std::abs(year) / 10'000);
  std::array<char, 10> spelled{0, 0, 0, 0, '-', 0, 0, '-'};
  putPadded(spelled.data(), std::abs(year), 4);
  putPadded(&spelled[5], static_cast<unsigned>(date.month()), 2);
  putPadded(&spelled[8], static_cast<unsigned>(date.day()), 2);
  text.append(spelled.data(), spelled.size());
}

void appendTimeOfDay(std::int64_t nanoseconds, int digitsAtOnce, std::string& text) {
  const auto [seconds, fraction] = divideDown(nanoseconds, ticksPerSecond);
  std::array<char, 18> spelled{0, 0, ':', 0, 0, ':', 0, 0, '.'};
  putPadded(spelled.data(), std::abs(seconds) / 3600, 2);
  putPadded(&spelled[3], std::abs(seconds) / 60 % 60, 2);
  putPadded(&spelled[6], std::abs(seconds) % 60, 2);
  std::size_t size = 8;
  if (fraction != 0) {
    putPadded(&spelled[9], fraction, 9);
    int digits = 9;
    while (spelled[8 + digits] == '0') --digits;
    size = 9 + (digits + digitsAtOnce - 1) / digitsAtOnce * digitsAtOnce;
  }
  text.append(spelled.data(), size);
}

void appendDateAndTime(Schema::SplitTime time, char between, int digitsAtOnce, std::string& text) {
  const auto [days, seconds] = divideDown(time.seconds, secondsPerDay);
  appendDate(days, text);
  appendTimeOfDay(seconds * ticksPerSecond + time.nanoseconds, digitsAtOnce, text += between);
}

}  // namespace weir::detail
