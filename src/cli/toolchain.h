#pragma once

// Turns generated C++ into an executable, with the C++ compiler and Weir's own files.

#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "cli/folders.h"
#include "cli/processes.h"
#include "compiler/generated.h"
#include "weir/core/error.h"

namespace weir::cli {

enum class Product {
  /// An executable that loads Weir's runtime.
  Light,
  /// One that holds its own copy, and so needs none of Weir's files to run.
  Standalone,
  /// Likewise, but a library for Flink's host.
  FlinkLibrary,
};

struct BuildOptions {
  Product product = Product::Light;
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

/// As much of a compiler's message as is worth showing.
std::string firstLines(const std::string& text);

struct Unit {
  /// What an error in it means, as "X does not compile". Empty if it is generated code alone.
  std::string culprit;
  std::string text;
  Words flags;
  /// What it defines is hidden from the other units, as in a library of its own.
  bool isPrivate = false;
};

/// What the toolkits' C++ adds to a build.
struct NativeBuild {
  std::vector<Unit> units;
  Words linkFlags;
  /// Files that it depends on, other than headers.
  std::set<std::string> inputs;
};

class Toolchain {
 public:
  /// Throws `Error` if the compiler or one of Weir's files is missing.
  explicit Toolchain(BuildOptions options);

  /// Differs whenever the same code might give another executable.
  std::string identity() const;

  const fs::path& libraries() const { return libraries_; }
  const fs::path& compiler() const { return compiler_; }
  /// The folder with what IBM's operators are built against.
  const fs::path& compat() const { return compat_; }
  Runner runnerIn(const spl::ScratchFolder& folder) const;

  struct Built {
    fs::path executable;
    /// The user's headers, sources and libraries that went into it.
    std::set<std::string> inputs;
  };

  /// Works in `folder` alone. Throws `UsageError` if the user's own C++ is at fault.
  Built build(const compiler::GeneratedCode& code, const NativeBuild& native,
              const spl::ScratchFolder& folder) const;

 private:
  Words compileCommand(const std::string& unit, bool precompiled) const;
  Words linkCommand(const Words& units, const Words& libraries) const;

  BuildOptions options_;
  fs::path compiler_, headers_, libraries_, compat_;
  Words flags_;
};

}  // namespace weir::cli
