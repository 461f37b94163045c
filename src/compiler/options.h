#pragma once

// What the compiler is given beside the sources.

#include <map>
#include <string>
#include <vector>

#include "compiler/source.h"

namespace weir::compiler {

/// A toolkit's XML: the model of a C++ primitive operator, or a function.xml.
struct ModelFile {
  /// With its `absolutePath`.
  Source source;
  /// Its namespace, and the operator's name or nothing.
  std::string space, name;
};

/// A value as `getCompileTimeValue` gives it, and as `getCompileTimeListValue` does.
struct CompileTimeValue {
  std::string text;
  std::vector<std::string> elements;
};

struct CompileOptions {
  /// "Main" or "ns::Main". If empty, the one composite without ports that nothing invokes.
  std::string main;
  /// If set, the path of the source in which to look for that composite first.
  std::string mainSource;
  std::map<std::string, CompileTimeValue> values;
  /// Absolute. Sources with this `toolkitFolder` are the application's.
  std::string applicationFolder;
  /// Operators that toolkits declare but that cannot be built, by "ns::Name", each with what it is,
  /// as "a Java operator". Likewise composites in mixed-mode files.
  std::map<std::string, std::string> unsupported;
  std::vector<ModelFile> models;
  /// The folders of the toolkits that have a name.
  std::map<std::string, std::string> toolkits;
};

}  // namespace weir::compiler
