#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace weir {

/// The length of the multi-byte character that `bytes` starts with, which exceeds `bytes.size()` if
/// it is right so far but cut short. 0 if it is not UTF-8.
inline std::size_t utf8SequenceLength(std::string_view bytes) {
  const auto byteAt = [bytes](std::size_t i) -> unsigned {
    return static_cast<unsigned char>(bytes[i]);
  };
  const unsigned lead = byteAt(0);
  if (lead < 0xC2 || lead > 0xF4) return 0;
  const std::size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  // The second byte's range rules out overlong forms, surrogates and codes beyond U+10FFFF.
  unsigned least = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
  unsigned greatest = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
  for (std::size_t i = 1; i < length && i < bytes.size(); ++i) {
    if (byteAt(i) < least || byteAt(i) > greatest) return 0;
    least = 0x80;
    greatest = 0xBF;
  }
  return length;
}

inline constexpr char32_t replacementCharacter = 0xFFFD;

void appendUtf8(std::string& text, char32_t code);

/// Appends as UTF-8. Half a surrogate pair becomes U+FFFD.
void appendUtf16(std::string& text, std::u16string_view units);

std::u16string toUtf16(std::string_view text);

/// Replaces each unfinished character, and each other byte that is not UTF-8, by U+FFFD.
void mendUtf8(std::string& text);

}  // namespace weir
