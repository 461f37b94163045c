#include "io/text/calendar_text.h"

#include <array>
#include <span>
#include <utility>

#include "io/text/ascii.h"

namespace weir {
namespace {

namespace chrono = std::chrono;

constexpr std::array<std::string_view, 12> monthNames = {
    "january", "february", "march",     "april",   "may",      "june",
    "july",    "august",   "september", "october", "november", "december"};
constexpr std::array<std::string_view, 7> weekdayNames = {
    "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"};

Problem notATime() {
  return {
      "is not a time in a known spelling (timeFormat, or in C++ time.format, describes another; "
      "badRows can skip the row)"};
}

// From 1; 0 if `word` abbreviates none of the names.
int positionAmong(std::span<const std::string_view> names, std::string_view word) {
  for (std::size_t i = 0; word.size() >= 3 && i < names.size(); ++i) {
    if (equalIgnoringCase(word, names[i].substr(0, word.size()))) return static_cast<int>(i + 1);
  }
  return 0;
}

// Of at most nine digits.
int valueOf(std::string_view digits) {
  int value = 0;
  for (const char digit : digits) value = value * 10 + (digit - '0');
  return value;
}

bool consumeWord(std::string_view& text, std::string_view word) {
  if (!equalIgnoringCase(text.substr(0, word.size()), word)) return false;
  text.remove_prefix(word.size());
  return true;
}

// Some locales put a no-break space before AM and PM.
void skipSpaces(std::string_view& text) {
  while (consume(text, " ") || consume(text, "\u00A0") || consume(text, "\u202F")) {
  }
}

bool isDatePunctuation(char c) { return c == '-' || c == '/' || c == '.' || c == ',' || c == ' '; }

struct DatePart {
  int value = 0;
  /// 0 for the name of a month.
  std::size_t digits = 0;

  bool operator==(const DatePart& other) const { return value == other.value; }
};

struct Date {
  DatePart year, month, day;
  bool namesNoYear = false;

  bool operator==(const Date&) const = default;
};

bool consumePart(std::string_view& text, DatePart& part) {
  const std::string_view digits = consumeWhile(text, isDigit);
  if (digits.empty()) {
    part = {positionAmong(monthNames, consumeWhile(text, isLetter)), 0};
    return part.value != 0;
  }
  if (digits.size() > 4) return false;
  part = {valueOf(digits), digits.size()};
  if (text.empty() || !isLetter(text.front())) return true;
  for (const std::string_view suffix : {"st", "nd", "rd", "th"}) {
    if (consume(text, suffix)) break;
  }
  return true;
}

void skipWeekday(std::string_view& text) {
  if (text.empty() || isDigit(text.front())) return;
  std::string_view rest = text;
  if (positionAmong(weekdayNames, consumeWhile(rest, isLetter)) == 0) return;
  consumeWhile(rest, isDatePunctuation);
  text = rest;
}

using DateParts = std::array<DatePart, 3>;

/// Empty if the parts cannot stand in that order. Years from 69 to 99 are in the 1900s.
std::optional<Date> dateIn(DateOrder order, const DateParts& parts) {
  Date date = order == DateOrder::DayFirst     ? Date{parts[2], parts[1], parts[0]}
              : order == DateOrder::MonthFirst ? Date{parts[2], parts[0], parts[1]}
                                               : Date{parts[0], parts[1], parts[2]};
  if (date.year.digits == 2)
    date.year = {date.year.value + (date.year.value < 69 ? 2000 : 1900), 4};
  const bool fits = date.year.digits == 4 && date.month.digits <= 2 && date.day.digits >= 1 &&
                    date.day.digits <= 2 && date.month.value >= 1 && date.month.value <= 12 &&
                    date.day.value >= 1 && date.day.value <= 31;
  return fits ? std::optional(date) : std::nullopt;
}

Problem noSuchDay() { return {"names a day that does not exist"}; }

Problem ambiguousDate(bool mayHaveYearFirst) {
  return {
      mayHaveYearFirst
          ? "is ambiguous, as the year may be first or last: set dateOrder to dayFirst, "
            "monthFirst or yearFirst (in C++, time.dateOrder)"
          : "is ambiguous, as the day or the month may be first: set dateOrder to dayFirst or "
            "monthFirst (in C++, time.dateOrder to DateOrder::DayFirst or DateOrder::MonthFirst)",
      true, Problem::Choice::DateOrder};
}

Outcome orderDate(const DateParts& parts, bool dotted, DateOrder& order, Date& date) {
  if (const auto iso = parts[0].digits == 4 ? dateIn(DateOrder::YearFirst, parts) : std::nullopt) {
    date = *iso;
    return {};
  }
  std::size_t readings = 0;
  DateOrder possible{};
  bool differ = false;
  for (const DateOrder each : {DateOrder::DayFirst, DateOrder::MonthFirst, DateOrder::YearFirst}) {
    const std::optional<Date> found = dateIn(each, parts);
    if (!found) continue;
    differ |= readings++ > 0 && *found != date;
    date = *found;
    possible = each;
  }
  if (readings == 0) return noSuchDay();
  // A month's name has its place whatever the column's order, as a whole year in front has.
  const bool named = parts[0].digits == 0 || parts[1].digits == 0;
  if (!differ && (readings > 1 || named)) return {};

  if (order == DateOrder::Unknown) {
    const bool dayFirstByCustom = dotted && parts[2].digits == 4;
    if (differ && !dayFirstByCustom) return ambiguousDate(possible == DateOrder::YearFirst);
    order = differ ? DateOrder::DayFirst : possible;
  }
  const bool yearLast = named && order == DateOrder::MonthFirst;
  if (const std::optional<Date> found = dateIn(yearLast ? DateOrder::DayFirst : order, parts)) {
    date = *found;
    return {};
  }
  constexpr std::array firsts{"", "day", "month", "year"};
  return Problem{std::string("is no date with the ") + firsts[static_cast<std::size_t>(order)] +
                 " first, as the column's are"};
}

// As in syslog's "Dec 31 23:59:59".
Outcome dateWithoutYear(const DateParts& parts, std::optional<int> year, Date& date) {
  const bool monthFirst = parts[0].digits == 0;
  if (monthFirst == (parts[1].digits == 0)) return notATime();
  if (!year)
    return Problem{"names no year: set year (in C++, time.year)", true, Problem::Choice::Year};
  date = {{*year, 4}, parts[monthFirst ? 0 : 1], parts[monthFirst ? 1 : 0], true};
  return {};
}

// As in asctime's "Dec  4 04:47:44 2005".
std::optional<int> consumeYearAfterClock(std::string_view& text) {
  if (text.size() < 5 || !isLetter(text.front()) || text.find(':') == std::string_view::npos)
    return {};
  std::string_view last = text.substr(text.size() - 5);
  if (!consume(last, " ") || !std::ranges::all_of(last, isDigit)) return {};
  text.remove_suffix(5);
  return valueOf(last);
}

// date = YYYYMMDD | part punctuation part [punctuation part]
Outcome consumeDate(std::string_view& text, DateOrder& order, std::optional<int> year, Date& date) {
  if (std::string_view rest = text; consumeWhile(rest, isDigit).size() >= 8) {
    const auto part = [&](std::size_t from, std::size_t digits) {
      return DatePart{valueOf(text.substr(from, digits)), digits};
    };
    date = {part(0, 4), part(4, 2), part(6, 2)};
    text.remove_prefix(8);
    return {};
  }
  DateParts parts;
  if (!consumePart(text, parts[0])) return notATime();
  const bool dotted = consumeWhile(text, isDatePunctuation).starts_with('.');
  if (!consumePart(text, parts[1])) return notATime();
  consumeWhile(text, isDatePunctuation);
  const std::string_view third = text;
  if (!consumePart(text, parts[2]) || parts[1].digits > 2) return notATime();

  // A third part that a colon follows is an hour, unless it is a whole year as in a web log.
  if (text.starts_with(':') && parts[2].digits != 4) {
    text = third;
    return dateWithoutYear(parts, year, date);
  }
  // As in Hungary and Korea.
  if (dotted) consume(text, ".");
  const bool hasYear = parts[0].digits == 4 ||
                       (parts[0].digits <= 2 && (parts[2].digits == 2 || parts[2].digits == 4));
  return hasYear ? orderDate(parts, dotted, order, date) : notATime();
}

struct Clock {
  int hour = 0, minute = 0, second = 0;
  /// How many of the three were written.
  std::size_t parts = 0;
};

// clock = H[H]:MM[:SS] | HH[MM[SS]] | H
bool consumeClock(std::string_view& text, Clock& clock) {
  std::string_view digits = consumeWhile(text, isDigit);
  if (digits.empty() || digits.size() > 6 || (digits.size() > 1 && digits.size() % 2 != 0)) {
    return false;
  }
  const bool basic = digits.size() > 2;
  for (int* part : {&clock.hour, &clock.minute, &clock.second}) {
    *part = valueOf(digits.substr(0, 2));
    if (++clock.parts == 3) break;
    if (basic) {
      digits.remove_prefix(2);
      if (digits.empty()) break;
    } else {
      if (!consume(text, ":")) break;
      digits = consumeWhile(text, isDigit);
      if (digits.size() != 2) return false;
    }
  }
  return true;
}

// Digits beyond the nanosecond are dropped.
bool consumeFraction(std::string_view& text, Duration& fraction) {
  if (!consume(text, ".") && !consume(text, ",")) return true;
  const std::string_view digits = consumeWhile(text, isDigit).substr(0, 9);
  fraction = Duration(valueOf(digits));
  for (std::size_t i = digits.size(); i < 9; ++i) fraction *= 10;
  return !digits.empty();
}

bool consumeHalfDay(std::string_view& text, int& hour) {
  if (text.empty()) return true;
  skipSpaces(text);
  const bool morning = consumeWord(text, "am") || consumeWord(text, "a.m.");
  if (!morning && !consumeWord(text, "pm") && !consumeWord(text, "p.m.")) return true;
  if (hour < 1 || hour > 12) return false;
  hour = hour % 12 + (morning ? 0 : 12);
  return true;
}

// time = clock [fraction] [AM | PM]
Outcome consumeTimeOfDay(std::string_view& text, ClockReading& reading) {
  Clock clock;
  if (!consumeClock(text, clock)) return notATime();
  if (clock.parts == 3 && !consumeFraction(text, reading.fraction)) return notATime();
  if (!consumeHalfDay(text, clock.hour)) return notATime();
  // Timestamps have no leap seconds. Holding all of one at its end keeps times in order.
  if (clock.second == 60) reading.fraction = {};
  const chrono::seconds time((clock.hour * 60 + clock.minute) * 60 + clock.second);
  if (clock.minute > 59 || clock.second > 60 || time + reading.fraction > chrono::days(1)) {
    return Problem{"names a time of day that does not exist"};
  }
  reading.seconds += time;
  return {};
}

// zone = [Z | UTC | GMT] [sign clock [abbreviation | "[" name "]" | "(" name ")"]]
Outcome parseZone(std::string_view text, std::optional<chrono::seconds>& offset) {
  if (text.empty()) return {};
  skipSpaces(text);
  if (consumeWord(text, "utc") || consumeWord(text, "gmt") || consumeWord(text, "z")) {
    offset = chrono::seconds(0);
  }
  const bool west = consume(text, "-") || consume(text, "−");
  if (west || consume(text, "+")) {
    Clock clock;
    if (!consumeClock(text, clock) || clock.hour > 18 || clock.minute > 59 || clock.second > 59) {
      return notATime();
    }
    offset =
        chrono::seconds((clock.hour * 60 + clock.minute) * 60 + clock.second) * (west ? -1 : 1);
    if (consume(text, " ")) consumeWhile(text, isLetter);
  }
  const bool comment = (text.starts_with('[') && text.ends_with(']')) ||
                       (text.starts_with('(') && text.ends_with(')'));
  if (text.empty() || (offset && comment)) return {};
  if (offset || !std::all_of(text.begin(), text.end(), isLetter)) return notATime();
  return Problem{
      "has a zone that is not UTC or an offset: set timeZone, and timeFormat with those letters "
      "as plain text (in C++, time.zone and time.format)"};
}

}  // namespace

// text = [weekday] date [("T" | "," | ":" | "_" | spaces) time] zone [year]
Outcome parseCalendarText(std::string_view text, DateOrder& order, std::optional<int> year,
                          ClockReading& reading) {
  skipWeekday(text);
  const std::optional<int> yearLast = consumeYearAfterClock(text);
  Date date;
  if (Outcome problem = consumeDate(text, order, yearLast ? yearLast : year, date)) return problem;
  if (yearLast && !std::exchange(date.namesNoYear, false)) return notATime();
  if (date.day.digits == 0 || date.day.digits > 2) return notATime();
  const chrono::year_month_day day =
      chrono::year(date.year.value) / date.month.value / date.day.value;
  if (!day.ok()) return noSuchDay();
  reading = {.seconds = chrono::local_days(day), .namesNoYear = date.namesNoYear};

  const bool timeFollows =
      consumeWord(text, "t") || consume(text, ",") || consume(text, ":") || consume(text, "_");
  skipSpaces(text);
  // In "2024-03-04-10:30" the last part is more likely a time than an offset.
  if (text.starts_with('-')) return notATime();
  if (timeFollows || (!text.empty() && isDigit(text.front()))) {
    if (Outcome problem = consumeTimeOfDay(text, reading)) return problem;
  }
  return parseZone(text, reading.offset);
}

Outcome parseTimeOfDay(std::string_view text, Duration& sinceMidnight) {
  ClockReading reading{};
  const bool hasMinutes = text.find(':') != std::string_view::npos;
  if (!hasMinutes || consumeTimeOfDay(text, reading) || !text.empty() ||
      reading.seconds.time_since_epoch() >= chrono::days(1)) {
    return Problem{"is not a time of day, such as 23:59:59"};
  }
  sinceMidnight = reading.seconds.time_since_epoch() + reading.fraction;
  return {};
}

std::optional<chrono::seconds> offsetOf(std::string_view text) {
  std::optional<chrono::seconds> offset;
  return parseZone(text, offset) ? std::nullopt : offset;
}

}  // namespace weir
