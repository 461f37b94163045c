#pragma once

// Checks of a window's settings. Each returns its value, or throws a `UsageError` that names it.

#include <cstddef>
#include <cstdint>
#include <string>

#include "weir/core/time.h"

namespace weir::detail {

Duration checkedPositive(const std::string& name, Duration duration);
Duration checkedNotNegative(const std::string& name, Duration duration);
std::size_t checkedNotNegative(const std::string& name, std::int64_t count);

}  // namespace weir::detail
