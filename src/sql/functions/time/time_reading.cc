// Reads a time by a pattern.

#include <algorithm>

#include "io/text/ascii.h"
#include "io/text/calendar_text.h"
#include "sql/eval/calendar.h"
#include "sql/functions/time/time_pattern.h"

namespace weir::sql {

class TimePattern::Reader {
 public:
  Reader(std::string_view text, bool isLegacy) : rest_(text), isLegacy_(isLegacy) {}

  /// `isPacked` says that another number follows at once, so that this one has a fixed width.
  bool read(const Element& element, bool isPacked) {
    if (element.letter == '\0') return consume(rest_, {&element.literal, 1});
    return element.isNumber ? readNumber(element, isPacked) : readWord(element);
  }

  std::optional<TimestampReading> finish() const {
    const std::int64_t hour = hour_ + (isAfternoon_ && hour_ < 12 ? 12 : 0);
    const std::int64_t months = year_ * 12 + month_ - 1, year = floorQuotient(months, 12);
    if (year < 0 || year > 9999) return std::nullopt;
    const CivilDate first{static_cast<int>(year), static_cast<int>(months % 12) + 1};
    const std::int64_t days = first.days() + day_ - 1 + dayOfYear_ - 1;
    if (!isLegacy_ &&
        (!rest_.empty() || month_ != first.month || day_ < 1 || day_ > first.daysInMonth() ||
         CivilDate::ofDays(days).year != year || hour > 23 || minute_ > 59 || second_ > 59))
      return std::nullopt;
    Moment local = momentOf(days, nanosecond_);
    local.seconds += hour * 3600 + minute_ * 60 + second_;
    if (!isInCalendar(dayOf(local))) return std::nullopt;
    return TimestampReading{
        local, zone_ ? std::optional(local.seconds - zone_->toInstant(local).seconds) : offset_};
  }

 private:
  bool readNumber(const Element& element, bool isPacked) {
    const char letter = element.letter;
    const bool isYear = letter == 'y' || letter == 'Y' || (letter == 'u' && !isLegacy_);
    if (isLegacy_) rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size()));
    const bool isFixed = isPacked || (!isLegacy_ && (element.count > 1 || letter == 'S'));
    std::string_view field = rest_.substr(0, isFixed ? element.count : 9);
    const std::string_view digits = consumeWhile(field, isDigit);
    if (digits.empty() || (!isLegacy_ && std::ssize(digits) < element.count)) return false;
    rest_.remove_prefix(digits.size());
    std::int64_t number = 0;
    for (const char c : digits) number = number * 10 + (c - '0');

    if (isYear) {
      const bool isShort = element.count <= 2 && digits.size() == 2;
      year_ = number + (!isShort ? 0 : isLegacy_ && number >= 50 ? 1900 : 2000);
      return true;
    }
    switch (letter) {
      case 'M':
      case 'L':
        month_ = number;
        break;
      case 'd':
        day_ = number;
        break;
      case 'D':
        dayOfYear_ = std::min<std::int64_t>(number, 999);
        break;
      case 'H':
      case 'K':
        hour_ = number;
        break;
      case 'k':
        hour_ = number == 24 ? 0 : number;
        break;
      case 'h':
        hour_ = number == 12 ? 0 : number;
        break;
      case 'm':
        minute_ = number;
        break;
      case 's':
        second_ = number;
        break;
      case 'S':
        nanosecond_ =
            number * static_cast<std::int64_t>(powersOfTen[isLegacy_ ? 6 : 9 - digits.size()]);
        break;
      case 'n':
        nanosecond_ = number;
        break;
      default:
        break;
    }
    return true;
  }

  bool takeWord(std::string_view word) {
    if (!equalIgnoringCase(rest_.substr(0, word.size()), word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  /// A name may be whole or have three letters.
  std::optional<int> takeName(std::string_view (*nameOf)(int, int), int first, int last) {
    for (int number = first; number <= last; ++number)
      if (takeWord(nameOf(number, 4)) || takeWord(nameOf(number, 3))) return number;
    return std::nullopt;
  }

  bool readWord(const Element& element) {
    switch (element.letter) {
      case 'G':
        return takeWord("AD");
      case 'Q':
      case 'q':
        return takeWord("Q") && !consumeWhile(rest_, isDigit).empty();
      case 'M':
      case 'L':
        month_ = takeName(monthName, 1, 12).value_or(0);
        return month_ != 0;
      case 'E':
      case 'e':
      case 'c':
        return takeName(weekdayName, 0, 6).has_value();
      case 'a':
        isAfternoon_ = takeWord("PM");
        return isAfternoon_ || takeWord("AM");
      default:
        return readZone();
    }
  }

  bool readZone() {
    const std::string_view name = consumeWhile(rest_, [](char c) {
      return isLetter(c) || isDigit(c) ||
             std::string_view("/_+-:").find(c) != std::string_view::npos;
    });
    if (const auto offset = offsetOf(name)) {
      offset_ = offset->count();
      return true;
    }
    zone_ = name.empty() ? std::nullopt : Zone::named(name);
    return zone_.has_value();
  }

  std::string_view rest_;
  bool isLegacy_;
  bool isAfternoon_ = false;
  std::int64_t year_ = 1970, month_ = 1, day_ = 1, dayOfYear_ = 1;
  std::int64_t hour_ = 0, minute_ = 0, second_ = 0, nanosecond_ = 0;
  std::optional<std::int64_t> offset_;
  std::optional<Zone> zone_;
};

std::optional<TimestampReading> TimePattern::read(std::string_view text) const {
  Reader reader(text, isLegacy_);
  // The reader as it was at the start of each optional part that is open.
  std::vector<Reader> fallbacks;
  for (std::size_t i = 0; i < elements_.size(); ++i) {
    const Element& element = elements_[i];
    if (element.letter == '[') {
      fallbacks.push_back(reader);
    } else if (element.letter == ']') {
      if (!fallbacks.empty()) fallbacks.pop_back();
    } else if (!reader.read(element, i + 1 < elements_.size() && elements_[i + 1].isNumber)) {
      if (fallbacks.empty()) return std::nullopt;
      reader = fallbacks.back();
      fallbacks.pop_back();
      for (int depth = 1; depth > 0 && ++i < elements_.size();)
        depth += (elements_[i].letter == '[') - (elements_[i].letter == ']');
    }
  }
  return reader.finish();
}

}  // namespace weir::sql
