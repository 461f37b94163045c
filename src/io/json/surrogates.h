#pragma once

#include <string>
#include <string_view>

namespace weir::detail {

/// simdjson refuses half a surrogate pair, which JavaScript writes for a string that was cut. This
/// puts characters in place of the escapes from U+D000 to U+DFFF, and U+FFFD for such a half.
std::string withSurrogatesDecoded(std::string_view json);

}  // namespace weir::detail
