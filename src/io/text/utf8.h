#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace weir {

struct Character {
  char32_t code = 0;
  /// In bytes. 0 if there is none.
  std::size_t size = 0;
};

/// The character that `bytes` starts with, if that is whole and is UTF-8.
Character firstCharacter(std::string_view bytes);

/// How many bytes at the start are whole characters of UTF-8.
std::size_t utf8PrefixSize(std::string_view bytes);

/// Appends as UTF-8. Half a surrogate pair becomes U+FFFD.
void appendUtf16(std::string& text, std::u16string_view units);

/// Takes the escapes such as `\u00e9` that `text` starts with, and appends them likewise. False if
/// there is none.
bool consumeUtf16Escapes(std::string_view& text, std::string& result);

std::u16string toUtf16(std::string_view text);

/// Replaces each unfinished character, and each other byte that is not UTF-8, by U+FFFD.
void mendUtf8(std::string& text);

}  // namespace weir
