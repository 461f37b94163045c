#pragma once

#include <cstring>
#include <string_view>

namespace weir::sql {

constexpr std::size_t notFound = std::string_view::npos;

/// As `std::string_view::find`, with no call to compare what is a single byte.
inline std::size_t findPart(std::string_view text, std::string_view part, std::size_t from = 0) {
  return part.size() == 1 ? text.find(part[0], from) : text.find(part, from);
}

}  // namespace weir::sql
