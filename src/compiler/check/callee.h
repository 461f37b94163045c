#pragma once

// What an invocation invokes.

#include <vector>

#include "compiler/check/scope.h"
#include "compiler/operator_spec.h"

namespace weir::compiler {

/// A primitive operator or a composite. After an error it is neither.
struct Callee {
  const OperatorSpec* spec = nullptr;
  Definition definition;
};

/// Checks too that it has the invocation's number of ports.
Callee findCallee(const syntax::Invoke& invoke, const Scope& scope);

/// Gives each of a composite's parameters its argument or default.
void bindArguments(Instance& instance, const std::vector<syntax::Setting>& given,
                   const syntax::Name& callee, const Scope& scope);

}  // namespace weir::compiler
