#include "io/json/surrogates.h"

#include <charconv>
#include <string_view>

namespace weir::detail {
namespace {

constexpr std::size_t escapeBytes = 6;
constexpr unsigned highHalf = 0xD800, lowHalf = 0xDC00;

/// The first unit of the block of 1,024 in which the `\u` escape at `at` lies. 0 if none is there.
unsigned blockOfEscape(std::string_view json, std::size_t at) {
  const std::string_view escape = json.substr(at, escapeBytes);
  if (escape.size() < escapeBytes || !escape.starts_with("\\u")) return 0;
  unsigned unit = 0;
  std::from_chars(escape.data() + 2, escape.data() + escapeBytes, unit, 16);
  return unit & ~0x3FFU;
}

}  // namespace

bool replaceLoneSurrogates(std::string& json) {
  bool replaced = false;
  for (std::size_t at = 0; (at = json.find('\\', at)) != std::string::npos; at += 2) {
    const unsigned block = blockOfEscape(json, at);
    if (block == highHalf && blockOfEscape(json, at + escapeBytes) == lowHalf) {
      at += escapeBytes;
    } else if (block == highHalf || block == lowHalf) {
      json.replace(at, escapeBytes, "\\ufffd");
      replaced = true;
    }
  }
  return replaced;
}

}  // namespace weir::detail
