#pragma once

// What is checked of an operator whose state belongs to the key.

#include <vector>

#include "compiler/check/scope.h"

namespace weir::compiler {

/// Moves the mutable state variables to `keyState`, and works out their type.
void separateKeyState(const Scope& scope);

/// Reports it if the value of a parameter reads a variable of a key.
void checkSharedSetting(const Expression& value, const Scope& scope);

/// Gives each input those of the expressions that read no other input, and works out the key's
/// type. Returns the expressions of all the inputs.
std::vector<ExpressionPtr> checkKeys(const syntax::Setting& setting, const Scope& scope);

}  // namespace weir::compiler
