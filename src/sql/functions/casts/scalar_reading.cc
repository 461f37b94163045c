#include "sql/functions/casts/scalar_reading.h"

#include <fast_float/fast_float.h>

#include <charconv>

#include "io/text/ascii.h"
#include "io/text/calendar_text.h"
#include "sql/eval/calendar.h"

namespace weir::sql {
namespace {

/// `std::from_chars` takes only a minus.
std::string_view withoutPlus(std::string_view text) {
  return text.starts_with('+') && !text.starts_with("+-") ? text.substr(1) : text;
}

template <class Real>
bool readAnyReal(std::string_view text, Real& value) {
  text = withoutPlus(text);
  const std::string_view word = text.substr(text.starts_with('-') ? 1 : 0);
  if (word.empty()) return false;
  if (word != "NaN" && word != "Infinity") {
    if (isLetter(word.front())) return false;
    // Java's literals may end in the letter of their type.
    if (toLower(text.back()) == 'd' || toLower(text.back()) == 'f') text.remove_suffix(1);
  }
  const char* const end = text.data() + text.size();
  const auto [stop, error] = fast_float::from_chars(end - text.size(), end, value);
  return error != std::errc::invalid_argument && stop == end;
}

/// Takes from one to `digitsMax` digits.
bool takeField(std::string_view& text, std::size_t digitsMax, int& value) {
  const std::string_view digits = consumeWhile(text, isDigit);
  if (digits.empty() || digits.size() > digitsMax) return false;
  value = 0;
  for (const char c : digits) value = value * 10 + (c - '0');
  return true;
}

std::optional<std::int64_t> takeDate(std::string_view& text, bool whole) {
  CivilDate date;
  if ((whole && text.find('-') != 4) || !takeField(text, 4, date.year)) return std::nullopt;
  for (int* const field : {&date.month, &date.day})
    if (consume(text, "-") ? !takeField(text, 2, *field) : whole) return std::nullopt;
  return date.isValid() ? std::optional(date.days()) : std::nullopt;
}

std::optional<std::int64_t> takeTime(std::string_view& text) {
  int hour = 0, minute = 0, second = 0;
  if (!takeField(text, 2, hour)) return std::nullopt;
  for (int* const field : {&minute, &second})
    if (consume(text, ":") && !takeField(text, 2, *field)) return std::nullopt;
  if (hour > 23 || minute > 59 || second > 59) return std::nullopt;
  std::int64_t time = ((hour * 60 + minute) * 60 + second) * nanosecondsPerSecond;
  if (consume(text, ".")) {
    std::int64_t unit = nanosecondsPerSecond;
    for (const char c : consumeWhile(text, isDigit)) time += (c - '0') * (unit /= 10);
  }
  return time;
}

}  // namespace

std::optional<bool> readBoolean(std::string_view text) {
  for (const std::string_view word : {"true", "t", "yes", "y", "1"})
    if (equalIgnoringCase(text, word)) return true;
  for (const std::string_view word : {"false", "f", "no", "n", "0"})
    if (equalIgnoringCase(text, word)) return false;
  return std::nullopt;
}

Fault readInteger(std::string_view text, std::int64_t& value) {
  text = withoutPlus(text);
  value = 0;
  auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  std::string_view rest = text.substr(stop - text.data());
  if (error == std::errc::invalid_argument) {
    consume(rest, "-");
    if (rest.size() < 2) return Fault::Malformed;
  }
  if (consume(rest, ".")) consumeWhile(rest, isDigit);
  if (!rest.empty()) return Fault::Malformed;
  return error == std::errc::result_out_of_range ? Fault::Overflow : Fault::None;
}

bool readReal(std::string_view text, double& value) { return readAnyReal(text, value); }
bool readReal(std::string_view text, float& value) { return readAnyReal(text, value); }

std::optional<std::int64_t> readDate(std::string_view text) {
  const std::optional<std::int64_t> days = takeDate(text, false);
  return text.empty() || text.front() == ' ' || text.front() == 'T' ? days : std::nullopt;
}

std::optional<std::int64_t> readTime(std::string_view text) {
  const std::optional<std::int64_t> time = takeTime(text);
  return text.empty() ? time : std::nullopt;
}

std::optional<TimestampReading> readTimestamp(std::string_view text) {
  const std::optional<std::int64_t> days = takeDate(text, true);
  if (!days) return std::nullopt;
  if (text.empty()) return TimestampReading{momentOf(*days)};
  if (!consume(text, " ") && !consume(text, "T")) return std::nullopt;
  const std::optional<std::int64_t> time = takeTime(text);
  if (!time) return std::nullopt;
  TimestampReading reading{momentOf(*days, *time)};
  if (text.empty()) return reading;
  const auto offset = text == "Z" ? std::chrono::seconds(0) : offsetOf(trimBlanks(text));
  if (!offset) return std::nullopt;
  reading.offset = offset->count();
  return reading;
}

}  // namespace weir::sql
