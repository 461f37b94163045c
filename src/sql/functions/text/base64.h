#pragma once

#include <string>
#include <string_view>

namespace weir::sql {

void appendBase64(std::string_view bytes, std::string& text);

/// False unless `text` is Base64, with or without its padding.
bool readBase64(std::string_view text, std::string& bytes);

}  // namespace weir::sql
