#pragma once

// Has the C++ compiler judge generated code.

#include <cstdlib>
#include <string>

#include "compiler/compiler.h"
#include "compiler/emit.h"
#include "project/programs.h"
#include "support/temp_dir.h"

namespace weir::test {

/// Empty if the program's C++ is right.
inline std::string cppErrorsOf(const compiler::Program& program) {
  const compiler::GeneratedCode code = compiler::emit(program);
  std::string text = code.prelude;
  for (const auto& piece : code.pieces) text += piece.text;
  const TempDir folder;
  std::filesystem::create_directory_symlink(sourceFolder() / "include", folder.path("include"));
  folder.write("job.cc", text);
  const std::string command =
      "cd '" + folder.path("") +
      "' && c++ -std=c++20 -w -fsyntax-only -fmax-errors=10 -Iinclude job.cc 2>errors";
  return std::system(command.c_str()) == 0 ? "" : "it failed:\n" + folder.read("errors");
}

}  // namespace weir::test
