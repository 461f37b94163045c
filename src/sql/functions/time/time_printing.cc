// Prints a time by a pattern.

#include <cstdlib>

#include "sql/eval/calendar.h"
#include "sql/eval/value_text.h"
#include "sql/functions/time/time_pattern.h"

namespace weir::sql {

class TimePattern::Printer {
 public:
  Printer(const TimePattern& pattern, Moment instant, const Zone& zone, std::string& text)
      : isLegacy_(pattern.isLegacy_), zone_(zone), text_(text) {
    const Moment local = zone.isUtc() ? instant : zone.toLocal(instant);
    offset_ = local.seconds - instant.seconds;
    days_ = dayOf(local);
    second_ = static_cast<unsigned>(local.seconds - days_ * secondsPerDay);
    nanosecond_ = local.nanoseconds;
    if (pattern.showsDate_) date_ = CivilDate::ofDays(days_);
  }

  void print(const Element& element) {
    if (element.letter == '\0') return text_.push_back(element.literal);
    if (!element.isNumber) return printWord(element.letter, element.count);
    const std::int64_t number = numberOf(element.letter, element.count);
    if (element.count == 2 && number >= 0 && number < 100) return printPair(number);
    if (element.count != 4 || number < 0 || number > 9999)
      return appendPadded(number, element.count, text_);
    printPair(number / 100);
    printPair(number % 100);
  }

 private:
  void printPair(std::int64_t number) {
    text_.push_back(static_cast<char>('0' + static_cast<unsigned>(number) / 10));
    text_.push_back(static_cast<char>('0' + static_cast<unsigned>(number) % 10));
  }

  /// A week belongs to the year of its Saturday.
  std::int64_t saturday() const { return days_ + 6 - weekdayOf(days_); }

  std::int64_t numberOf(char letter, int count) const {
    const unsigned hour = second_ / 3600;
    switch (letter) {
      case 'u':
        if (isLegacy_) return (weekdayOf(days_) + 6) % 7 + 1;
        [[fallthrough]];
      case 'y':
        return count == 2 ? date_.year % 100 : date_.year;
      case 'Y':
        return CivilDate::ofDays(saturday()).year % (count == 2 ? 100 : 100'000);
      case 'Q':
      case 'q':
        return (date_.month + 2) / 3;
      case 'M':
      case 'L':
        return date_.month;
      case 'w':
        return (dayOfYear(saturday()) + 6) / 7;
      case 'W':
        return (date_.day + weekdayOf(days_ - date_.day + 1) + 6) / 7;
      case 'd':
        return date_.day;
      case 'D':
        return dayOfYear(days_);
      case 'F':
        return (date_.day + 6) / 7;
      case 'e':
      case 'c':
        return weekdayOf(days_) + 1;
      case 'H':
        return hour;
      case 'k':
        return (hour + 23) % 24 + 1;
      case 'K':
        return hour % 12;
      case 'h':
        return (hour + 11) % 12 + 1;
      case 'm':
        return second_ / 60 % 60;
      case 's':
        return second_ % 60;
      case 'S':
        if (isLegacy_) return nanosecond_ / nanosecondsPerMillisecond;
        return count < 9 ? nanosecond_ / static_cast<unsigned>(powersOfTen[9 - count])
                         : nanosecond_;
      case 'n':
        return nanosecond_;
      default:
        return (second_ * nanosecondsPerSecond + nanosecond_) /
               (letter == 'A' ? nanosecondsPerMillisecond : 1);
    }
  }

  void printWord(char letter, int count) {
    switch (letter) {
      case '[':
      case ']':
        break;
      case 'G':
        text_ += date_.year > 0 ? "AD" : "BC";
        break;
      case 'Q':
      case 'q':
        appendPadded((date_.month + 2) / 3, 1, text_ += 'Q');
        break;
      case 'M':
      case 'L':
        text_ += monthName(date_.month, count);
        break;
      case 'E':
      case 'e':
      case 'c':
        text_ += weekdayName(weekdayOf(days_), count);
        break;
      case 'a':
        text_ += second_ < secondsPerDay / 2 ? "AM" : "PM";
        break;
      case 'V':
      case 'z':
        text_ += zone_.name();
        break;
      default:
        printOffset(letter, count);
    }
  }

  void printOffset(char letter, int count) {
    const bool afterGmt = letter == 'O' || (letter == 'Z' && count == 4 && !isLegacy_);
    if (afterGmt) text_ += "GMT";
    if (offset_ == 0 && afterGmt) return;
    if (offset_ == 0 && (letter == 'X' || (letter == 'Z' && count == 5)))
      return text_.push_back('Z');
    const std::int64_t minutes = std::abs(offset_) / 60;
    appendPadded(minutes / 60, letter == 'O' && count == 1 ? 1 : 2,
                 text_ += offset_ < 0 ? '-' : '+');
    if (letter != 'Z' && count == 1 && minutes % 60 == 0) return;
    if (afterGmt || count == 5 || (letter != 'Z' && count == 3)) text_ += ':';
    printPair(minutes % 60);
  }

  bool isLegacy_;
  const Zone& zone_;
  std::string& text_;
  std::int64_t offset_ = 0, days_ = 0;
  CivilDate date_;
  /// Of the day, and of that second.
  unsigned second_ = 0, nanosecond_ = 0;
};

void TimePattern::print(Moment instant, const Zone& zone, std::string& text) const {
  text.clear();
  Printer printer(*this, instant, zone, text);
  for (const Element& element : elements_) printer.print(element);
}

}  // namespace weir::sql
