#pragma once

// An expression as the tree that a template may walk, if its model asks for one.

#include "compiler/native/json.h"
#include "compiler/native/template_expressions.h"

namespace weir::compiler {

/// Each node names its class under `SPL::Operator::Instance::ExpressionTree`, and has its C++ if
/// `cpp` is given. `enumeration` is the type of a custom literal.
Json expressionTreeOf(const ExpressionPtr& expression, const Invocation& op,
                      const std::string& enumeration, TemplateExpressions* cpp);

}  // namespace weir::compiler
