#include "io/text/base64.h"

#include <cstdint>

#include "io/text/ascii.h"

namespace weir {
namespace {

constexpr std::string_view base64Digits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

}  // namespace

void appendBase64(std::string_view bytes, std::string& text) {
  std::uint32_t bits = 0;
  int count = 0;
  for (const char byte : bytes) {
    bits = bits << 8 | static_cast<unsigned char>(byte);
    for (count += 8; count >= 6;) text += base64Digits[bits >> (count -= 6) & 63];
  }
  if (count == 0) return;
  text += base64Digits[bits << (6 - count) & 63];
  text += count == 2 ? "==" : "=";
}

bool parseBase64(std::string_view text, std::string& bytes) {
  bytes.clear();
  std::uint32_t bits = 0;
  int count = 0;
  if (text.ends_with('=')) text.remove_suffix(text.ends_with("==") ? 2 : 1);
  for (const char digit : text) {
    if (isSpace(digit)) continue;
    const std::size_t value = base64Digits.find(digit);
    if (value == std::string_view::npos) return false;
    bits = bits << 6 | static_cast<std::uint32_t>(value);
    count += 6;
    if (count >= 8) bytes += static_cast<char>(bits >> (count -= 8));
  }
  return count < 6;
}

}  // namespace weir
