#pragma once

#include <cstdint>
#include <string>

namespace weir::compiler {

struct Source {
  /// As messages show it.
  std::string path;
  std::string text;
  /// Absolute: the folder of the application or toolkit that it belongs to.
  std::string toolkitFolder;
  /// For `getThisFilePath`, if `path` is not.
  std::string absolutePath;
};

/// A stretch of a source, which outlives it.
struct Position {
  const Source* source = nullptr;
  std::uint32_t offset = 0, length = 0;
  /// From 1.
  std::uint32_t line = 0;
};

}  // namespace weir::compiler
