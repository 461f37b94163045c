#pragma once

#include <span>
#include <string>
#include <string_view>

namespace weir::detail {

/// The candidate that `name` is most likely a slip for. Null if none is close.
const std::string* nearestName(std::string_view name, std::span<const std::string> candidates);

}  // namespace weir::detail
