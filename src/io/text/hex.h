#pragma once

#include <string>
#include <string_view>

#include "io/text/ascii.h"

namespace weir {

/// -1 if it is no hexadecimal digit.
constexpr int hexValue(char c) {
  if (isDigit(c)) return c - '0';
  return toLower(c) >= 'a' && toLower(c) <= 'f' ? toLower(c) - 'a' + 10 : -1;
}

/// Two lower-case digits a byte.
inline void appendHex(std::string_view bytes, std::string& text) {
  constexpr std::string_view digits = "0123456789abcdef";
  for (const char c : bytes) {
    text += digits[(c >> 4) & 15];
    text += digits[c & 15];
  }
}

/// False unless `text` is pairs of hexadecimal digits.
inline bool parseHex(std::string_view text, std::string& bytes) {
  bytes.resize(text.size() / 2);
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const int high = hexValue(text[2 * i]), low = hexValue(text[2 * i + 1]);
    if (high < 0 || low < 0) return false;
    bytes[i] = static_cast<char>(high * 16 + low);
  }
  return text.size() % 2 == 0;
}

}  // namespace weir
