#pragma once

// Turns generated C++ into an executable, with the C++ compiler and Weir's own files.

#include <cstddef>
#include <string>
#include <vector>

#include "cli/folders.h"
#include "compiler/compiler.h"
#include "spl/main/scratch_folder.h"
#include "weir/core/error.h"

namespace weir::cli {

struct BuildOptions {
  /// Holds its own copy of the runtime, and so needs none of Weir's files to run.
  bool standalone = false;
  /// Each is any number of flags with spaces between.
  std::vector<std::string> compilerFlags, linkerFlags;
  /// How many compilers may run at once. 0 is one for each core.
  std::size_t processes = 0;
  /// Shows the commands and what they say.
  bool verbose = false;
};

/// The C++ compiler found an error in generated code. The message is the compiler's.
class GeneratedCodeError : public Error {
 public:
  using Error::Error;
};

class Toolchain {
 public:
  /// Throws `Error` if the compiler or one of Weir's files is missing.
  explicit Toolchain(BuildOptions options);

  /// Differs whenever the same code might give another executable.
  std::string identity() const;

  /// Works in `folder` alone, and returns the executable's path there.
  fs::path build(const compiler::GeneratedCode& code, const spl::ScratchFolder& folder) const;

 private:
  using Command = std::vector<std::string>;

  Command compileCommand(const std::string& unit, bool precompiled) const;
  Command linkCommand(const std::vector<std::string>& units) const;
  /// Runs them all at once. Returns what the first that failed has said, or nothing if none has.
  std::string run(const std::vector<Command>& commands, const spl::ScratchFolder& folder) const;

  BuildOptions options_;
  fs::path compiler_, headers_, libraries_;
  Command flags_;
};

}  // namespace weir::cli
