#include "io/text/ascii.h"

namespace weir {

std::string excerpt(std::string_view text) {
  constexpr std::size_t bytesMax = 80;
  constexpr std::string_view hex = "0123456789abcdef";
  std::size_t size = std::min(text.size(), bytesMax);
  const auto insideCharacter = [&] { return size < text.size() && (text[size] & 0xC0) == 0x80; };
  while (size > 0 && insideCharacter()) --size;

  std::string shown = "\"";
  for (const char c : text.substr(0, size)) {
    if (c == '\n' || c == '\r' || c == '\t') {
      shown += c == '\n' ? "\\n" : c == '\r' ? "\\r" : "\\t";
    } else if (static_cast<unsigned char>(c) < ' ' || c == '\x7F') {
      shown += {'\\', 'x', hex[c >> 4], hex[c & 15]};
    } else {
      shown += c;
    }
  }
  return shown + (size < text.size() ? "...\"" : "\"");
}

}  // namespace weir
