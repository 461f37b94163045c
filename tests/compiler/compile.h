#pragma once

// Compiles SPL in process, with no C++ compiler.

#include <string>
#include <vector>

#include "compiler/compiler.h"
#include "compiler/emit.h"

namespace weir::test {

/// What `weir check job.spl` would print for a file of that text. Empty if it is right.
inline std::string errorsOf(const std::string& text, compiler::CompileOptions options = {}) {
  options.applicationFolder = "/application";
  const compiler::Compilation compilation({{"job.spl", text, options.applicationFolder}}, options);
  if (compilation.program()) compiler::emit(*compilation.program());
  return compilation.diagnostics().render();
}

/// The pieces of C++ for a program that is right.
inline std::string cppOf(const std::string& text) {
  const compiler::Compilation compilation({{"job.spl", text, "/application"}},
                                          {.applicationFolder = "/application"});
  const compiler::GeneratedCode code = compiler::emit(compilation.program().value());
  std::string all;
  for (const auto& piece : code.pieces) all += piece.text;
  return all;
}

}  // namespace weir::test
