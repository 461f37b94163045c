#pragma once

#include "compiler/check/scope.h"
#include "compiler/code.h"

namespace weir::compiler {

/// If `value` is a mean or deviation of integers and `type` is of floats: the same call with that
/// type, and so with its fraction. Otherwise null. It is for any operator that has such functions.
ExpressionPtr withFraction(const ExpressionPtr& value, const Type* type, const Scope& scope);

/// A mean or deviation of integers within `value`, whose fraction would be lost on the way to a
/// float of `type`, or to its text. Null if there is none, or the program casts it to an integer.
const Expression* findCutFraction(const Expression& value, const Type& type, const Scope& scope);

/// For an operator that cuts the fraction off: how to keep it.
std::string adviceOnFraction(const Expression& value);

}  // namespace weir::compiler
