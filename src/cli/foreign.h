#pragma once

#include <string>
#include <vector>

#include "cli/folders.h"

namespace weir::cli {

/// The XML of an operator, or of functions, in another language than SPL.
struct ForeignModel {
  std::vector<std::string> names;
  /// What one of them is if the compiler does not find it, as "a Java operator".
  std::string unsupported;
  /// Empty unless it is for C++.
  fs::path path;
  bool isOperator = false;
  /// Its prototypes and its parameters' types, which may name types of SPL files.
  std::string types;
};

/// Those of a namespace's folder.
std::vector<ForeignModel> foreignModelsIn(const Listing& listing);

/// From its info.xml. Empty if it has none.
std::string toolkitNameOf(const fs::path& folder);

}  // namespace weir::cli
