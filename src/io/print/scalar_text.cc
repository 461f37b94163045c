#include "io/print/scalar_text.h"

#include <array>
#include <charconv>
#include <cmath>

#include "io/schema_access.h"
#include "io/text/hex.h"

namespace weir::detail {
namespace {

template <class... Arguments>
void appendChars(std::string& text, Arguments... arguments) {
  std::array<char, 32> digits;
  const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), arguments...).ptr;
  text.append(digits.data(), static_cast<std::size_t>(end - digits.data()));
}

template <class Integer>
void printInteger(const void* value, std::string& text) {
  appendChars(text, loadAs<Integer>(value));
}

template <class Float>
void printFloat(const void* value, std::string& text) {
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

void printBool(const void* value, std::string& text) {
  text += loadAs<bool>(value) ? "true" : "false";
}

void printTime(const void* value, std::string& text) {
  appendTo(text, *static_cast<const Timestamp*>(value));
}

// The calendar repeats every 400 years, so any year can borrow its days from one near 2000.
void printSplitTime(const void* value, std::string& text) {
  constexpr std::int64_t cycleSeconds = std::int64_t{146'097} * 86'400;
  const auto time = loadAs<Schema::SplitTime>(value);
  std::int64_t cycles = time.seconds / cycleSeconds, seconds = time.seconds % cycleSeconds;
  if (std::abs(seconds) > cycleSeconds / 2) {
    cycles += seconds > 0 ? 1 : -1;
    seconds -= seconds > 0 ? cycleSeconds : -cycleSeconds;
  }
  const std::size_t start = text.size();
  appendTo(text, Timestamp(Duration(seconds * ticksPerSecond + time.nanoseconds)));
  if (cycles == 0) return;
  const std::int64_t year = std::stoi(text.substr(start, 4)) + 400 * cycles;
  std::string digits = std::to_string(std::abs(year));
  if (digits.size() < 4) digits.insert(0, 4 - digits.size(), '0');
  text.replace(start, 4, (year < 0 ? "-" : year > 9999 ? "+" : "") + digits);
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
    default:
      return nullptr;
  }
}

void appendWord(const Schema& schema, const void* value, std::string& text) {
  if (schema.kind == Schema::Kind::Enum) return appendEnumerator(schema, value, text);
  appendHex(*static_cast<const std::string*>(value), text);
}

}  // namespace weir::detail
