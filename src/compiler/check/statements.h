#pragma once

#include <memory>

#include "compiler/check/scope.h"

namespace weir::compiler {

/// What it declares stays within it.
Statement checkStatement(const syntax::Stmt& stmt, const Scope& scope);

/// Checks a variable's type and initial value, and adds it to the scope.
std::shared_ptr<const Variable> checkDeclaration(const syntax::Declaration& declaration,
                                                 bool isState, Scope& scope);

void declare(const std::shared_ptr<const Variable>& variable, const Position& position,
             Scope& scope);

}  // namespace weir::compiler
