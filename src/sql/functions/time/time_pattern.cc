#include "sql/functions/time/time_pattern.h"

#include <algorithm>
#include <array>

#include "io/text/ascii.h"
#include "sql/eval/routine.h"

namespace weir::sql {
namespace {

bool isNumberField(char letter, int count) {
  if (std::string_view("MLQqec").find(letter) != std::string_view::npos) return count < 3;
  return std::string_view("yuYdDFwWHkKhmsSnAN").find(letter) != std::string_view::npos;
}

/// Three letters of a pattern ask for three of a name, and five for one.
std::string_view abbreviated(std::string_view name, int count) {
  return name.substr(0, count == 4 ? name.size() : count == 5 ? 1 : 3);
}

}  // namespace

TimePattern::TimePattern(std::string_view pattern, bool isLegacy) : isLegacy_(isLegacy) {
  constexpr std::string_view dateLetters = "GyuYQqMLwWdDFEec", otherLetters = "aHkKhmsSnANVzOXxZ";
  constexpr int countMax = 9;
  const std::string refusal = "the pattern " + excerpt(pattern) + " has ";
  bool isQuoted = false;
  while (!pattern.empty()) {
    const char c = pattern.front();
    if (!pattern.starts_with("''") && consume(pattern, "'")) {
      isQuoted = !isQuoted;
    } else if (isQuoted || !isLetter(c)) {
      const bool isBracket = !isQuoted && !isLegacy && (c == '[' || c == ']');
      elements_.push_back({.letter = isBracket ? c : '\0', .literal = c});
      pattern.remove_prefix(c == '\'' ? 2 : 1);
    } else {
      const auto count = std::ssize(consumeWhile(pattern, [c](char next) { return next == c; }));
      const bool isOfDate = dateLetters.find(c) != std::string_view::npos;
      if (!isOfDate && otherLetters.find(c) == std::string_view::npos)
        throw Failure(refusal + "the unknown letter " + c + "; put plain text between apostrophes");
      if (count > countMax) throw Failure(refusal + "too long a run of " + c);
      showsDate_ |= isOfDate;
      elements_.push_back({.letter = c,
                           .count = static_cast<int>(count),
                           .isNumber = isNumberField(c, static_cast<int>(count))});
    }
  }
  if (isQuoted) throw Failure(refusal + "an apostrophe without a partner");
}

std::string_view TimePattern::monthName(int month, int count) {
  static constexpr std::array<std::string_view, 12> names{
      "January", "February", "March",     "April",   "May",      "June",
      "July",    "August",   "September", "October", "November", "December"};
  return abbreviated(names[month - 1], count);
}

std::string_view TimePattern::weekdayName(int weekday, int count) {
  static constexpr std::array<std::string_view, 7> names{
      "Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"};
  return abbreviated(names[weekday], count);
}

}  // namespace weir::sql
