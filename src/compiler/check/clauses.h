#pragma once

#include "compiler/check/scope.h"

namespace weir::compiler {

/// Checks the `logic`, `window`, `param` and `output` clauses of `scope.invoke` against the
/// operator's specification, and completes `scope.invocation` with them.
void checkClauses(Scope scope);

// Its parts.
void checkWindow(const syntax::Setting& clause, std::size_t port, const Scope& scope);
void checkParameters(const Scope& scope);
void checkAssignments(const Scope& outer);

const std::vector<const Function*>& outputFunctionsOf(const OperatorSpec& spec,
                                                      Environment& environment);

/// Reports a name that is not that of one of the ports. `noun` is "input" or "output".
std::optional<std::size_t> portNamed(const syntax::Name& name,
                                     const std::vector<syntax::Port>& ports,
                                     const std::string& noun, const Scope& scope);

}  // namespace weir::compiler
