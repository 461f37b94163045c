#include "io/json/surrogates.h"

#include "io/text/utf8.h"

namespace weir::detail {

std::string withSurrogatesDecoded(std::string_view json) {
  constexpr std::size_t escapeBytes = 6;
  std::string result;
  while (!json.empty()) {
    std::size_t size = 0;
    while (size + escapeBytes <= json.size() &&
           (json.substr(size, 3) == "\\ud" || json.substr(size, 3) == "\\uD")) {
      size += escapeBytes;
    }
    if (std::string_view rest = json.substr(0, size); consumeUtf16Escapes(rest, result)) {
      json.remove_prefix(size - rest.size());
      continue;
    }
    const std::string_view other = json.substr(0, json[0] == '\\' ? 2 : 1);
    result += other;
    json.remove_prefix(other.size());
  }
  return result;
}

}  // namespace weir::detail
