#include "weir/operators/relational/ordering.h"

#include <bit>

namespace weir::detail {

void appendOrderWord(std::string& bytes, std::uint64_t word) {
  word = __builtin_bswap64(word);
  bytes.append(reinterpret_cast<const char*>(&word), sizeof word);
}

void appendOrderReal(std::string& bytes, double value) {
  constexpr std::uint64_t sign = std::uint64_t{1} << 63;
  const std::uint64_t bits = canonicalBits(value);
  appendOrderWord(bytes, (bits & sign) != 0 ? ~bits : bits | sign);
}

/// Two zeros end it, so a zero within it is followed by a one.
void appendOrderText(std::string& bytes, std::string_view text) {
  for (std::size_t zero = 0; (zero = text.find('\0')) != std::string_view::npos;) {
    (bytes += text.substr(0, zero + 1)) += '\1';
    text.remove_prefix(zero + 1);
  }
  (bytes += text).append(2, '\0');
}

void invertFrom(std::string& bytes, std::size_t start) {
  for (char& byte : std::span(bytes).subspan(start)) byte = static_cast<char>(~byte);
}

}  // namespace weir::detail
