#include "sql/eval/value_text.h"

#include <array>
#include <charconv>
#include <cmath>

#include "io/print/calendar_printer.h"
#include "sql/eval/calendar.h"
#include "sql/eval/decimal.h"
#include "weir/core/decimal.h"

namespace weir::sql {
namespace {

/// As Java prints it: the fewest digits that read back, with an exponent outside 0.001 to 10^7.
template <class Real>
void appendReal(Real real, std::string& text) {
  if (!std::isfinite(real)) {
    text += std::isnan(real) ? "NaN" : real < 0 ? "-Infinity" : "Infinity";
    return;
  }
  const bool plain = real == 0 || (std::abs(real) >= Real(1e-3) && std::abs(real) < Real(1e7));
  std::array<char, 40> buffer{};
  const char* const end =
      std::to_chars(buffer.data(), buffer.data() + buffer.size(), real,
                    plain ? std::chars_format::fixed : std::chars_format::scientific)
          .ptr;
  const std::string_view printed(buffer.data(), end - buffer.data());
  const std::string_view digits = printed.substr(0, printed.find('e'));
  text += digits;
  if (digits.find('.') == std::string_view::npos) text += ".0";
  if (plain) return;
  text += printed[digits.size() + 1] == '-' ? "E-" : "E";
  text += printed.substr(printed.find_first_not_of('0', digits.size() + 2));
}

void appendTime(std::int64_t nanoseconds, int precision, std::string& text) {
  const std::int64_t seconds = nanoseconds / nanosecondsPerSecond;
  appendPadded(seconds / 3600, 2, text);
  appendPadded(seconds / 60 % 60, 2, text += ':');
  appendPadded(seconds % 60, 2, text += ':');
  if (precision == 0) return;
  const auto unit = static_cast<std::int64_t>(powersOfTen[9 - precision]);
  appendPadded(nanoseconds % nanosecondsPerSecond / unit, precision, text += '.');
}

void appendInterval(std::int64_t count, bool months, std::string& text) {
  const std::int64_t unit = months ? 12 : millisecondsPerDay;
  appendPadded(std::abs(count / unit), 1, text += count < 0 ? '-' : '+');
  const std::int64_t rest = std::abs(count % unit);
  if (months) return appendPadded(rest, 2, text += '-');
  appendTime(rest * nanosecondsPerMillisecond, 3, text += ' ');
}

void appendItems(const Value::Items& items, const Type& type, const Zone& zone, std::string& text) {
  const std::string_view brackets = type.is(Type::Array) ? "[]" : type.is(Type::Row) ? "()" : "{}";
  text += brackets[0];
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (i > 0) text += brackets == "{}" && i % 2 == 1 ? "=" : ", ";
    appendText(items[i], type.partAt(i), zone, text);
  }
  text += brackets[1];
}

}  // namespace

void appendPadded(std::int64_t number, int width, std::string& text) {
  std::array<char, 24> digits{};
  const auto size =
      std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr - digits.data();
  const int signSize = number < 0 ? 1 : 0;
  if (number < 0) text += '-';
  for (auto count = size - signSize; count < width; ++count) text += '0';
  text.append(digits.data() + signSize, size - signSize);
}

void appendText(const Value& value, const Type& type, const Zone& zone, std::string& text) {
  if (value.isNull()) {
    text += "NULL";
  } else if (type.is(Type::Boolean)) {
    text += value.boolean() ? "TRUE" : "FALSE";
  } else if (type.isInteger()) {
    appendPadded(value.integer(), 1, text);
  } else if (type.is(Type::Decimal)) {
    detail::appendDecimal(text, value.decimal(), type.scale);
  } else if (type.is(Type::Float)) {
    appendReal(value.single(), text);
  } else if (type.is(Type::Double)) {
    appendReal(value.real(), text);
  } else if (type.is(Type::Date)) {
    detail::appendDate(value.integer(), text);
  } else if (type.is(Type::Time)) {
    appendTime(value.integer(), type.precision, text);
  } else if (type.isTimestamp()) {
    const Moment local = type.is(Type::Timestamp) ? value.moment() : zone.toLocal(value.moment());
    detail::appendDate(dayOf(local), text);
    appendTime(timeOfDay(local), type.precision, text += ' ');
  } else if (type.isInterval()) {
    appendInterval(value.integer(), type.is(Type::MonthInterval), text);
  } else if (type.isNested()) {
    appendItems(value.items(), type, zone, text);
  } else {
    text += value.text();
  }
}

}  // namespace weir::sql
