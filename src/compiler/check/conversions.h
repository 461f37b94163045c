#pragma once

#include <string>
#include <vector>

#include "compiler/check/scope.h"

namespace weir::compiler {

enum class Conversion {
  /// Gives `[]`, `{}` and `null` their type, wraps in an optional, and adds or drops bounds.
  Implicit,
  /// Also changes the type of a constant number that loses nothing by it.
  Literal,
  /// Whatever a cast can.
  Cast,
};

/// Null if it cannot be done.
ExpressionPtr tryConvert(const ExpressionPtr& value, const Type* type, Conversion how,
                         const Scope& scope);

/// Reports that `what`, as "the condition", has the wrong type.
ExpressionPtr convert(const ExpressionPtr& value, const Type* type, Conversion how,
                      const std::string& what, const Scope& scope);

/// Converts all to one type, which it returns. Null, with nothing changed, if there is none.
const Type* unify(std::vector<ExpressionPtr>& values, const Scope& scope);

/// Whether it is the type of a value: not void, and not that of `[]`, `{}` or `null`.
bool isComplete(const Type* type);

/// A likely fix for a `from` where a `to` is wanted.
std::string adviceOn(const Type* from, const Type* to);

}  // namespace weir::compiler
