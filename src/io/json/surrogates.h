#pragma once

// JSON lets a string hold half a surrogate pair, which JavaScript and Java write when they cut text
// within an emoji. simdjson refuses the whole record for it.

#include <string>

namespace weir::detail {

/// Replaces each such escape by that of U+FFFD, which is as long. False if there is none.
bool replaceLoneSurrogates(std::string& json);

}  // namespace weir::detail
