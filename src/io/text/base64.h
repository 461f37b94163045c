#pragma once

#include <string>
#include <string_view>

namespace weir {

/// As in RFC 4648, with padding.
void appendBase64(std::string_view bytes, std::string& text);

/// False unless `text` is that. It may lack the padding, and have white space.
bool parseBase64(std::string_view text, std::string& bytes);

}  // namespace weir
