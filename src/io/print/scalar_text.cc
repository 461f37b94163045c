#include "io/print/scalar_text.h"

#include <array>
#include <charconv>
#include <cmath>
#include <cstring>

namespace weir::detail {
namespace {

/// The object may be an enum, or another integer type of the same size.
template <class T>
T load(const void* value) {
  T copy;
  std::memcpy(&copy, value, sizeof copy);
  return copy;
}

template <class... Arguments>
void appendChars(std::string& text, Arguments... arguments) {
  std::array<char, 32> digits;
  const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), arguments...).ptr;
  text.append(digits.data(), static_cast<std::size_t>(end - digits.data()));
}

template <class Integer>
void printInteger(const void* value, std::string& text) {
  appendChars(text, load<Integer>(value));
}

template <class Float>
void printFloat(const void* value, std::string& text) {
  const auto number = load<Float>(value);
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
  text += load<bool>(value) ? "true" : "false";
}

void printTime(const void* value, std::string& text) {
  appendTo(text, *static_cast<const Timestamp*>(value));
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
      return printTime;
    default:
      return nullptr;
  }
}

}  // namespace weir::detail
