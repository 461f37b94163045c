#pragma once

// Character tests that, unlike <cctype>, do not depend on the locale.

#include <algorithm>
#include <string>
#include <string_view>

namespace weir {

constexpr bool isDigit(char c) { return c >= '0' && c <= '9'; }
constexpr char toLower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }
constexpr bool isLetter(char c) { return toLower(c) >= 'a' && toLower(c) <= 'z'; }
constexpr bool isBlank(char c) { return c == ' ' || c == '\t'; }
constexpr bool isSpace(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

constexpr bool equalIgnoringCase(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](char x, char y) { return toLower(x) == toLower(y); });
}

constexpr std::string_view trimBlanks(std::string_view text) {
  while (!text.empty() && isBlank(text.front())) text.remove_prefix(1);
  while (!text.empty() && isBlank(text.back())) text.remove_suffix(1);
  return text;
}

/// Removes `prefix` from `text` if it is there.
constexpr bool consume(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// Removes and returns the leading characters that pass `test`.
template <class Test>
constexpr std::string_view consumeWhile(std::string_view& text, Test test) {
  const auto size = std::find_if_not(text.begin(), text.end(), test) - text.begin();
  const std::string_view taken = text.substr(0, size);
  text.remove_prefix(size);
  return taken;
}

/// `text` in quotes for a message: on one line, with control characters escaped, and cut if long.
std::string excerpt(std::string_view text);

}  // namespace weir
