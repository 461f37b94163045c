#pragma once

// Saved values as JSON.

#include <string>
#include <string_view>

#include "core/saved_values.h"

namespace weir::detail {

/// Appends the next bare value of `in`.
void appendJson(std::string& json, ValueReader& in, const TypeNode& type);

/// Appends a JSON string. A byte that is not UTF-8 becomes four characters, such as `\xff`.
void appendJsonText(std::string& json, std::string_view text);

}  // namespace weir::detail
