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
};

struct Date {
  DatePart year, month, day;
};

bool consumePart(std::string_view& text, DatePart& part) {
  const std::string_view digits = consumeWhile(text, isDigit);
  if (digits.empty()) {
    part = {positionAmong(monthNames, consumeWhile(text, isLetter)), 0};
    return part.value != 0;
  }
  if (digits.size() > 4) return false;
  part = {valueOf(digits), digits.size()};
  for (const std::string_view suffix : {"st", "nd", "rd", "th"}) {
    if (consume(text, suffix)) break;
  }
  return true;
}

void skipWeekday(std::string_view& text) {
  std::string_view rest = text;
  if (positionAmong(weekdayNames, consumeWhile(rest, isLetter)) == 0) return;
  consumeWhile(rest, isDatePunctuation);
  text = rest;
}

// `date` arrives read day first.
Outcome orderYearLast(Date& date, bool dotted, DateOrder order) {
  if (date.year.digits == 2) {
    if (order == DateOrder::Unknown) {
      return Problem{
          "is ambiguous, having a year of two digits: set dateOrder if the year is last, or "
          "else timeFormat (in C++, time.dateOrder or time.format)",
          true};
    }
    date.year = {date.year.value + (date.year.value < 69 ? 2000 : 1900), 4};
  }
  bool monthFirst = order == DateOrder::MonthFirst;
  if (date.day.digits == 0 || date.month.digits == 0) {
    monthFirst = date.day.digits == 0;
  } else if (order == DateOrder::Unknown && !dotted) {
    const auto isMonth = [](DatePart part) { return part.value >= 1 && part.value <= 12; };
    if (isMonth(date.day) && isMonth(date.month) && date.day.value != date.month.value) {
      return Problem{
          "is ambiguous, as the day or the month may be first: set dateOrder to dayFirst or "
          "monthFirst (in C++, time.dateOrder to "
          "DateOrder::DayFirst or DateOrder::MonthFirst)",
          true};
    }
    monthFirst = isMonth(date.day);
  }
  if (monthFirst) std::swap(date.day, date.month);
  return {};
}

// date = YYYYMMDD | part punctuation part punctuation part
Outcome consumeDate(std::string_view& text, DateOrder order, Date& date) {
  if (std::string_view rest = text; consumeWhile(rest, isDigit).size() >= 8) {
    const auto part = [&](std::size_t from, std::size_t digits) {
      return DatePart{valueOf(text.substr(from, digits)), digits};
    };
    date = {part(0, 4), part(4, 2), part(6, 2)};
    text.remove_prefix(8);
    return {};
  }
  std::array<DatePart, 3> parts;
  if (!consumePart(text, parts[0])) return notATime();
  const bool dotted = consumeWhile(text, isDatePunctuation).starts_with('.');
  if (!consumePart(text, parts[1])) return notATime();
  consumeWhile(text, isDatePunctuation);
  if (!consumePart(text, parts[2]) || parts[1].digits > 2) return notATime();

  // A third part that a colon follows is an hour, unless it is a whole year as in a web log.
  if (text.starts_with(':') && parts[2].digits != 4) return notATime();
  if (parts[0].digits == 4) {
    date = {parts[0], parts[1], parts[2]};
    return {};
  }
  if (parts[0].digits > 2 || (parts[2].digits != 2 && parts[2].digits != 4)) return notATime();
  date = {parts[2], parts[1], parts[0]};
  return orderYearLast(date, dotted, order);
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

// text = [weekday] date [("T" | "," | ":" | "_" | spaces) time] zone
Outcome parseCalendarText(std::string_view text, DateOrder order, ClockReading& reading) {
  skipWeekday(text);
  Date date;
  if (Outcome problem = consumeDate(text, order, date)) return problem;
  if (date.day.digits == 0 || date.day.digits > 2) return notATime();
  const chrono::year_month_day day =
      chrono::year(date.year.value) / date.month.value / date.day.value;
  if (!day.ok()) return Problem{"names a day that does not exist"};
  reading = {.seconds = chrono::local_days(day)};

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

}  // namespace weir
