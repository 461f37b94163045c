#pragma once

// Counts the characters of UTF-8. The text may be invalid: a character is then its first byte, or
// any byte that continues none, and all the continuation bytes after it.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace weir::sql {

constexpr bool continuesCharacter(char c) { return (c & 0xc0) == 0x80; }

/// It looks at eight bytes at once.
inline bool isAscii(std::string_view text) {
  std::uint64_t bits = 0;
  const auto addWord = [&](std::size_t offset) {
    std::uint64_t word = 0;
    std::memcpy(&word, text.data() + offset, sizeof word);
    bits |= word;
  };
  if (text.size() < 8) {
    for (const char c : text) bits |= static_cast<unsigned char>(c);
  } else {
    for (std::size_t offset = 0; offset + 8 < text.size(); offset += 8) addWord(offset);
    addWord(text.size() - 8);
  }
  return (bits & 0x8080808080808080) == 0;
}

inline std::size_t characterCount(std::string_view text) {
  if (isAscii(text)) return text.size();
  return text.size() - std::count_if(text.begin() + 1, text.end(), continuesCharacter);
}

/// So many characters from the start, or all that there are.
inline std::string_view firstCharacters(std::string_view text, std::int64_t count) {
  if (count >= std::ssize(text)) return text;
  std::size_t size = 0;
  for (; count > 0 && size < text.size(); --count) {
    for (++size; size < text.size() && continuesCharacter(text[size]);) ++size;
  }
  return text.substr(0, size);
}

inline std::string_view afterCharacters(std::string_view text, std::int64_t count) {
  return text.substr(firstCharacters(text, count).size());
}

/// Removes and returns the first character.
inline std::string_view takeCharacter(std::string_view& text) {
  const std::string_view first = firstCharacters(text, 1);
  text.remove_prefix(first.size());
  return first;
}

/// Without the spaces and control characters at its ends, as casts take it.
inline std::string_view trimmed(std::string_view text) {
  const auto isPadding = [](char c) { return static_cast<unsigned char>(c) <= ' '; };
  while (!text.empty() && isPadding(text.front())) text.remove_prefix(1);
  while (!text.empty() && isPadding(text.back())) text.remove_suffix(1);
  return text;
}

}  // namespace weir::sql
