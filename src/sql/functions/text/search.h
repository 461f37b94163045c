#pragma once

#include <bit>
#include <cstring>
#include <string_view>

namespace weir::sql {

constexpr std::size_t notFound = std::string_view::npos;

/// As `std::string_view::find`. It tests the part's first and last byte at sixteen places at once,
/// so a common first letter does not slow it.
inline std::size_t findPart(std::string_view text, std::string_view part, std::size_t from = 0) {
  if (part.size() == 1) return text.find(part[0], from);
  using Block [[gnu::vector_size(16)]] = char;
  const auto blockAt = [&](std::size_t offset) {
    Block block;
    std::memcpy(&block, text.data() + offset, sizeof block);
    return block;
  };
  for (; !part.empty() && from + part.size() + sizeof(Block) <= text.size();
       from += sizeof(Block)) {
    const auto hits =
        (blockAt(from) == part.front()) & (blockAt(from + part.size() - 1) == part.back());
    if (std::bit_cast<__uint128_t>(hits) == 0) continue;
    const std::size_t found = text.substr(from, sizeof(Block) + part.size() - 1).find(part);
    if (found != notFound) return from + found;
  }
  return text.find(part, from);
}

}  // namespace weir::sql
