#pragma once

#include <deque>
#include <vector>

#include "compiler/check/scope.h"

namespace weir::compiler {

/// Where each of the program's invocations is written.
struct Expansion {
  struct Origin {
    Instance* instance = nullptr;
    const syntax::Invoke* invoke = nullptr;
    /// By input, if the invocation is a parallel region.
    std::vector<Routing> entrances;
  };

  std::deque<Instance> instances;
  std::vector<Origin> origins;
  /// Whether every operator and stream was found, so that the graph is the one intended.
  bool isWhole = true;
};

/// Expands the main composite into the program's invocations, with their ports, annotations and
/// connections. Their other clauses are left to `checkClauses`.
void expand(const Definition& main, Environment& environment, Expansion& expansion);

}  // namespace weir::compiler
