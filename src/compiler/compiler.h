#pragma once

// From SPL text to a checked `Program`. emit.h goes on from there.

#include <deque>
#include <optional>
#include <vector>

#include "compiler/diagnostics.h"
#include "compiler/operator_spec.h"
#include "compiler/options.h"
#include "compiler/program.h"

namespace weir::compiler {

/// Owns all that a `Program` points to. Only what the main composite uses need be right.
class Compilation {
 public:
  Compilation(std::vector<Source> sources, CompileOptions options);
  Compilation(const Compilation&) = delete;
  Compilation& operator=(const Compilation&) = delete;

  const Diagnostics& diagnostics() const { return diagnostics_; }
  /// Empty if there was an error.
  const std::optional<Program>& program() const { return program_; }

 private:
  CompileOptions options_;
  std::deque<Source> sources_;
  std::deque<OperatorSpec> primitives_;
  Types types_;
  std::deque<Function> functions_;
  Diagnostics diagnostics_;
  std::optional<Program> program_;
};

}  // namespace weir::compiler
