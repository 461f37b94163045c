#pragma once

// Finds the sources of an application.

#include <string>
#include <vector>

#include "compiler/compiler.h"

namespace weir::cli {

struct ApplicationName {
  /// A file, a folder, or "-" for standard input.
  std::string path = ".";
  std::string main;
  /// Each is a toolkit or a folder of toolkits, or several of those with colons between.
  std::vector<std::string> toolkitPaths;
};

struct Application {
  std::vector<compiler::Source> sources;
  /// Without values.
  compiler::CompileOptions options;
  /// What was passed over, which may be why a name is not found.
  std::vector<std::string> omissions;
};

/// A folder's files are all sources. A file's neighbours, and the files of toolkits, are sources if
/// they declare a name that a source mentions, and are looked for in their namespace's folder
/// alone. Throws `UsageError` if there is no such application.
Application load(const ApplicationName& name);

}  // namespace weir::cli
