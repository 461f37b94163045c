#pragma once

#include <string>

namespace weir::detail {

/// The directory that holds the last name in `path`.
inline std::string directoryOf(const std::string& path) {
  const std::size_t slash = path.rfind('/', path.find_last_not_of('/'));
  if (slash == std::string::npos) return ".";
  return slash == 0 ? "/" : path.substr(0, slash);
}

}  // namespace weir::detail
