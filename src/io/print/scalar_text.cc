#include "io/print/scalar_text.h"

#include <array>
#include <charconv>
#include <cmath>

#include "io/print/calendar_printer.h"
#include "io/schema_access.h"
#include "io/text/base64.h"
#include "io/text/hex.h"
#include "weir/core/decimal.h"

namespace weir::detail {
namespace {

template <class... Arguments>
void appendChars(std::string& text, Arguments... arguments) {
  std::array<char, 32> digits;
  const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), arguments...).ptr;
  text.append(digits.data(), static_cast<std::size_t>(end - digits.data()));
}

template <class Integer>
void printInteger(const Schema& /*schema*/, const void* value, std::string& text) {
  appendChars(text, loadAs<Integer>(value));
}

template <class Float>
void printFloat(const Schema& /*schema*/, const void* value, std::string& text) {
  const auto number = loadAs<Float>(value);
  const Float size = std::abs(number);
  // Beyond these bounds plain notation is mostly zeros, or digits that mean nothing.
  if (size >= Float(1e-6) && size < Float(1e16)) {
    appendChars(text, number, std::chars_format::fixed);
  } else if (size == 0) {
    // JSON parsers take -0 for an integer, and drop the sign.
    text += std::signbit(number) ? "-0.0" : "0";
  } else if (std::isfinite(number)) {
    appendChars(text, number, std::chars_format::scientific);
  } else if (std::isnan(number)) {
    text += "NaN";
  } else {
    text += number < 0 ? "-Infinity" : "Infinity";
  }
}

void printBool(const Schema& /*schema*/, const void* value, std::string& text) {
  text += loadAs<bool>(value) ? "true" : "false";
}

void printTime(const Schema& /*schema*/, const void* value, std::string& text) {
  appendTo(text, *static_cast<const Timestamp*>(value));
}

void printSplitTime(const Schema& schema, const void* value, std::string& text) {
  appendDateAndTime(loadTime(schema, value), 'T', 3, text);
  text += 'Z';
}

void printLocalTime(const Schema& schema, const void* value, std::string& text) {
  appendDateAndTime(loadTime(schema, value), ' ', 3, text);
}

void printDate(const Schema& schema, const void* value, std::string& text) {
  appendDate(loadSigned(value, schema.size), text);
}

void printTimeOfDay(const Schema& /*schema*/, const void* value, std::string& text) {
  appendTimeOfDay(loadAs<std::int64_t>(value), 3, text);
}

void printDecimal(const Schema& schema, const void* value, std::string& text) {
  appendDecimal(text, loadAs<__int128_t>(value), schema.scale);
}

template <class... Integers>
ScalarPrinter integerPrinter(std::size_t size) {
  ScalarPrinter printer = nullptr;
  ((printer = sizeof(Integers) == size ? printInteger<Integers> : printer), ...);
  return printer;
}

}  // namespace

ScalarPrinter scalarPrinter(const Schema& schema) {
  using Kind = Schema::Kind;
  if (schema.print != nullptr) return schema.print;
  switch (schema.kind) {
    case Kind::Bool:
      return printBool;
    case Kind::Signed:
      return integerPrinter<std::int8_t, std::int16_t, std::int32_t, std::int64_t>(schema.size);
    case Kind::Unsigned:
    case Kind::Line:
      return integerPrinter<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>(schema.size);
    case Kind::Float:
      return schema.size == sizeof(float) ? printFloat<float> : printFloat<double>;
    case Kind::Time:
      return isSplit(schema) ? printSplitTime : printTime;
    case Kind::LocalTime:
      return printLocalTime;
    case Kind::Date:
      return printDate;
    case Kind::TimeOfDay:
      return printTimeOfDay;
    case Kind::Decimal:
      return printDecimal;
    default:
      return nullptr;
  }
}

std::string scalarText(const Schema& schema, const void* value) {
  std::string text;
  scalarPrinter(schema)(schema, value, text);
  return text;
}

void appendWord(const Schema& schema, const void* value, std::string& text) {
  if (schema.kind == Schema::Kind::Enum) return appendEnumerator(schema, value, text);
  const auto& bytes = *static_cast<const std::string*>(value);
  schema.base64 ? appendBase64(bytes, text) : appendHex(bytes, text);
}

}  // namespace weir::detail
