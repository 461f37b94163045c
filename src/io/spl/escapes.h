#pragma once

#include <string_view>

namespace weir::detail {

/// The bytes that a string literal spells as a backslash and the letter of the same index.
inline constexpr std::string_view escapedBytes{"\\\"\0\t\r\n\a\b\f\v", 10};
inline constexpr std::string_view escapeLetters = "\\\"0trnabfv";

}  // namespace weir::detail
