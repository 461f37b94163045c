#include "io/text/utf8.h"

#include <algorithm>

namespace weir {

void appendUtf8(std::string& text, char32_t code) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  const int trailing = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>((0xFF80U >> trailing) | (code >> (6 * trailing)));
  for (int i = trailing - 1; i >= 0; --i) {
    text += static_cast<char>(0x80U | ((code >> (6 * i)) & 0x3FU));
  }
}

void appendUtf16(std::string& text, std::u16string_view units) {
  for (std::size_t i = 0; i < units.size(); ++i) {
    char32_t code = units[i];
    if (code >> 10 == 0xD800 >> 10 && i + 1 < units.size() && units[i + 1] >> 10 == 0xDC00 >> 10) {
      code = 0x10000 + ((code & 0x3FF) << 10) + (units[++i] & 0x3FF);
    }
    appendUtf8(text, code >= 0xD800 && code <= 0xDFFF ? replacementCharacter : code);
  }
}

std::u16string toUtf16(std::string_view text) {
  std::u16string units;
  while (!text.empty()) {
    const auto lead = static_cast<unsigned char>(text[0]);
    std::size_t length = lead < 0x80 ? 1 : utf8SequenceLength(text);
    char32_t code = length == 1 ? lead : lead & (0x7FU >> length);
    if (length == 0 || length > text.size()) {
      length = 1;
      code = replacementCharacter;
    }
    for (std::size_t i = 1; i < length; ++i) code = code << 6 | (text[i] & 0x3FU);
    if (code >= 0x10000) {
      units += static_cast<char16_t>(0xD800 + ((code - 0x10000) >> 10));
      code = 0xDC00 + (code & 0x3FF);
    }
    units += static_cast<char16_t>(code);
    text.remove_prefix(length);
  }
  return units;
}

void mendUtf8(std::string& text) {
  const auto isAscii = [](char c) { return (c & 0x80) == 0; };
  if (std::ranges::all_of(text, isAscii)) return;
  std::string mended;
  for (std::string_view rest = text; !rest.empty();) {
    std::size_t length = isAscii(rest[0]) ? 1 : utf8SequenceLength(rest);
    if (length > 0 && length <= rest.size()) {
      mended += rest.substr(0, length);
    } else {
      length = 1;
      while (length < rest.size() && utf8SequenceLength(rest.substr(0, length + 1)) > 0) ++length;
      appendUtf8(mended, replacementCharacter);
    }
    rest.remove_prefix(length);
  }
  text.swap(mended);
}

}  // namespace weir
