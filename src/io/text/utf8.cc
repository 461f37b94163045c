#include "io/text/utf8.h"

#include <simdjson.h>
#include <unistr.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>

namespace weir {
namespace {

const std::uint8_t* unsignedBytes(std::string_view text) {
  return reinterpret_cast<const std::uint8_t*>(text.data());
}

/// U+FFFD for what is not UTF-8.
ucs4_t takeCharacter(std::string_view& text) {
  ucs4_t code = 0;
  text.remove_prefix(u8_mbtouc(&code, unsignedBytes(text), text.size()));
  return code;
}

void appendCharacter(std::string& text, ucs4_t code) {
  std::array<std::uint8_t, 4> bytes{};
  const int size = u8_uctomb(bytes.data(), code, bytes.size());
  text.append(bytes.begin(), bytes.begin() + size);
}

}  // namespace

Character firstCharacter(std::string_view bytes) {
  ucs4_t code = 0;
  const int size = bytes.empty() ? 0 : u8_mbtoucr(&code, unsignedBytes(bytes), bytes.size());
  return size > 0 ? Character{code, static_cast<std::size_t>(size)} : Character{};
}

std::size_t utf8PrefixSize(std::string_view bytes) {
  // The quicker of the two does not say where.
  if (simdjson::validate_utf8(bytes)) return bytes.size();
  return u8_check(unsignedBytes(bytes), bytes.size()) - unsignedBytes(bytes);
}

void appendUtf16(std::string& text, std::u16string_view units) {
  while (!units.empty()) {
    const std::array<std::uint16_t, 2> pair{units[0], units.size() > 1 ? units[1] : u'\0'};
    ucs4_t code = 0;
    units.remove_prefix(u16_mbtouc(&code, pair.data(), pair.size()));
    appendCharacter(text, code);
  }
}

bool consumeUtf16Escapes(std::string_view& text, std::string& result) {
  constexpr std::size_t escapeBytes = 6;
  // Neighbours are read together, since two may make one character.
  std::u16string units;
  for (; text.size() >= escapeBytes && text.starts_with("\\u"); text.remove_prefix(escapeBytes)) {
    const std::string_view digits = text.substr(2, 4);
    std::uint16_t unit = 0;
    const auto [end, error] =
        std::from_chars(digits.data(), digits.data() + digits.size(), unit, 16);
    if (end != digits.data() + digits.size()) break;
    units += static_cast<char16_t>(unit);
  }
  appendUtf16(result, units);
  return !units.empty();
}

std::u16string toUtf16(std::string_view text) {
  std::u16string units;
  for (std::array<std::uint16_t, 2> pair{}; !text.empty();) {
    const int size = u16_uctomb(pair.data(), takeCharacter(text), pair.size());
    units.append(pair.begin(), pair.begin() + size);
  }
  return units;
}

void mendUtf8(std::string& text) {
  const auto isAscii = [](char c) { return (c & 0x80) == 0; };
  if (std::ranges::all_of(text, isAscii) || simdjson::validate_utf8(text)) return;
  std::string mended;
  for (std::string_view rest = text; !rest.empty();) appendCharacter(mended, takeCharacter(rest));
  text.swap(mended);
}

}  // namespace weir
