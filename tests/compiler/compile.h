#pragma once

// Compiles SPL in process, with no C++ compiler.

#include <string>
#include <vector>

#include "compiler/compiler.h"

namespace weir::test {

/// What `weir check job.spl` would print for a file of that text. Empty if it is right.
inline std::string errorsOf(const std::string& text, compiler::CompileOptions options = {}) {
  options.applicationFolder = "/application";
  const compiler::Compilation compilation({{"job.spl", text, options.applicationFolder}}, options);
  if (compilation.program()) compiler::emit(*compilation.program());
  return compilation.diagnostics().render();
}

}  // namespace weir::test
