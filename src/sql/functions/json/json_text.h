#pragma once

#include <string>
#include <string_view>

namespace weir::sql {

/// In quotes, with the escapes that JSON needs.
void appendJsonString(std::string_view text, std::string& json);

}  // namespace weir::sql
