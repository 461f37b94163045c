#include "store/value_json.h"

#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <optional>

#include "weir/core/time.h"

namespace weir::detail {
namespace {

constexpr std::int64_t nanosecondsInSecond = 1'000'000'000;

/// SPL's `timestamp` and `ustring` are saved as structs.
constexpr std::string_view splTimestamp = "{seconds: int64, nanoseconds: uint32, machineId: int32}",
                           splUstring = "{utf8: string}";

/// The length of the UTF-8 character at the front, or 0 if there is none.
std::size_t characterSize(std::string_view text) {
  const auto first = static_cast<unsigned char>(text[0]);
  if (first < 0x80) return 1;
  const std::size_t size = first >= 0xF0 ? 4 : first >= 0xE0 ? 3 : 2;
  if (first < 0xC2 || first > 0xF4 || size > text.size()) return 0;
  std::uint32_t code = first & (0x7FU >> size);
  for (const char next : text.substr(1, size - 1)) {
    if ((next & 0xC0) != 0x80) return 0;
    code = code << 6 | (next & 0x3FU);
  }
  constexpr std::array<std::uint32_t, 5> least{0, 0, 0x80, 0x800, 0x10000};
  return code < least[size] || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000) ? 0 : size;
}

std::string digitsOf(__int128_t value) {
  std::string digits;
  for (__int128_t rest = value; rest != 0 || digits.empty(); rest /= 10)
    digits += static_cast<char>('0' + std::abs(static_cast<int>(rest % 10)));
  if (value < 0) digits += '-';
  return {digits.rbegin(), digits.rend()};
}

template <class Real>
std::string realText(Real value) {
  if (std::isnan(value)) return "\"NaN\"";
  if (std::isinf(value)) return value > 0 ? "\"Infinity\"" : "\"-Infinity\"";
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr};
}

std::string numberText(ValueReader& in, const TypeNode& type) {
  if (!type.is(TypeNode::Kind::Float)) return digitsOf(in.integer(type));
  const long double value = in.real(type);
  return type.bytes == sizeof(float) ? realText(static_cast<float>(value))
                                     : realText(static_cast<double>(value));
}

/// Reads a duration or a time. Gives nothing if it is too great to count in nanoseconds.
std::optional<__int128_t> takeNanoseconds(ValueReader& in, const TypeNode& type) {
  const TypeNode& ticks = type.parts[0];
  const __int128_t scale = __int128_t{type.numerator} * nanosecondsInSecond;
  if (ticks.is(TypeNode::Kind::Float)) {
    const long double count = std::round(in.real(ticks) * static_cast<long double>(scale) /
                                         static_cast<long double>(type.denominator));
    if (std::abs(count) < 1e36L) return static_cast<__int128_t>(count);
    return std::nullopt;
  }
  __int128_t product = 0;
  if (__builtin_mul_overflow(in.integer(ticks), scale, &product)) return std::nullopt;
  return product / type.denominator;
}

std::optional<std::string> timeText(__int128_t nanoseconds) {
  if (nanoseconds < INT64_MIN || nanoseconds > INT64_MAX) return std::nullopt;
  return '"' + toString(Timestamp(Duration(static_cast<std::int64_t>(nanoseconds)))) + '"';
}

std::string durationText(__int128_t nanoseconds) {
  const int sign = nanoseconds < 0 ? -1 : 1;
  std::string fraction = digitsOf(nanosecondsInSecond + nanoseconds % nanosecondsInSecond * sign);
  fraction[0] = '.';
  fraction.erase(fraction.find_last_not_of(".0") + 1);
  return (sign < 0 ? "\"-PT" : "\"PT") + digitsOf(nanoseconds / nanosecondsInSecond * sign) +
         fraction + "S\"";
}

/// Reads a value that has a form in ISO 8601. Any other is left where it is.
std::optional<std::string> takeIsoText(ValueReader& in, const TypeNode& type) {
  const std::size_t start = in.position();
  std::optional<std::string> text;
  if (type.text == splTimestamp) {
    const __int128_t seconds = in.integer(type.parts[0]);
    text = timeText(seconds * nanosecondsInSecond + in.integer(type.parts[1]));
    if (in.integer(type.parts[2]) != 0) text.reset();
  } else if (type.is(TypeNode::Kind::Time) || type.is(TypeNode::Kind::Duration)) {
    if (const auto count = takeNanoseconds(in, type))
      text = type.is(TypeNode::Kind::Time) ? timeText(*count) : durationText(*count);
  }
  if (!text) in.seek(start);
  return text;
}

void appendMembers(std::string& json, ValueReader& in, const TypeNode& type) {
  const bool isObject = type.hasNames() || type.parts.empty();
  json += isObject ? '{' : '[';
  for (const TypeNode& member : type.parts) {
    if (&member != type.parts.data()) json += ',';
    if (isObject) {
      appendJsonText(json, member.name);
      json += ':';
    }
    appendJson(json, in, member);
  }
  if (type.parts.empty()) in.skip(type);
  json += isObject ? '}' : ']';
}

/// For a list, or for the values that a custom type wrote.
void appendElements(std::string& json, ValueReader& in, const TypeNode& type) {
  const bool isList = type.is(TypeNode::Kind::List);
  const std::size_t end = isList ? in.count() : in.enterCustom();
  json += '[';
  for (std::size_t i = 0; (isList ? i : in.position()) < end; ++i) {
    if (i > 0) json += ',';
    appendJson(json, in, isList ? type.parts[0] : in.type());
  }
  checkLoaded(isList || in.position() == end);
  json += ']';
}

}  // namespace

void appendJson(std::string& json, ValueReader& in, const TypeNode& type) {
  using enum TypeNode::Kind;
  const ValueReader::Level level(in);
  if (const std::optional<std::string> text = takeIsoText(in, type)) {
    json += *text;
  } else if (type.is(Bool)) {
    json += in.flag() ? "true" : "false";
  } else if (type.is(String) || type.text == splUstring) {
    appendJsonText(json, in.text());
  } else if (type.is(Optional)) {
    in.flag() ? appendJson(json, in, type.parts[0]) : void(json += "null");
  } else if (type.is(List) || type.is(Custom)) {
    appendElements(json, in, type);
  } else if (type.is(Struct) || type.is(Recursive)) {
    appendMembers(json, in, type.is(Struct) ? type : *type.target);
  } else {
    json += numberText(in, type.isNumber() ? type : type.parts[0]);
  }
}

void appendJsonText(std::string& json, std::string_view text) {
  constexpr std::string_view hex = "0123456789abcdef", special = "\"\\\n\r\t", letters = "\"\\nrt";
  json += '"';
  while (!text.empty()) {
    const auto byte = static_cast<unsigned char>(text[0]);
    const std::size_t size = characterSize(text), escape = special.find(text[0]);
    if (escape != std::string_view::npos) {
      json += {'\\', letters[escape]};
    } else if (size == 0 || byte < 0x20) {
      json += size == 0 ? "\\\\x" : "\\u00";
      json += {hex[byte >> 4], hex[byte & 0xF]};
    } else {
      json += text.substr(0, size);
    }
    text.remove_prefix(size == 0 ? 1 : size);
  }
  json += '"';
}

}  // namespace weir::detail
