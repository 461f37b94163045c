#pragma once

#include <cstdint>
#include <string>

#include "weir/core/time.h"

namespace weir::detail {

/// Whether it has {id}, {localtime:...} or {gmtime:...}.
bool isNamePattern(const std::string& path);

/// Whether it has {id}.
bool hasNumber(const std::string& path);

/// Throws `UsageError` for a time without its closing brace.
std::string expandName(const std::string& pattern, std::uint64_t id, Timestamp now);

}  // namespace weir::detail
