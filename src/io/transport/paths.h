#pragma once

#include <string>

namespace weir::detail {

/// Throws `IoError` unless `path` exists, is no directory and may be read. Does not open it.
void checkReadable(const std::string& path);

}  // namespace weir::detail
