#pragma once

#include <functional>
#include <string>
#include <vector>

#include "sql/bind/terms.h"

namespace weir::sql {

/// `name` is in capitals.
bool isAggregate(const Binder& binder, const std::string& name);
/// Whether it is a function such as RANK or LAG.
bool needsOver(const std::string& name);

/// Of the built-in ones of both kinds.
std::vector<std::string> aggregateNames();

/// Where a call of an aggregate or a function with OVER puts its parts.
struct CallContext {
  /// For the arguments.
  const TermBinder& terms;
  /// Returns the column that has an argument.
  std::function<ColumnId(const ExpressionPtr& argument)> columnFor;
  /// Gives the call a result of that type, and returns that.
  std::function<ExpressionPtr(OverCall call, const Type& type)> add;
};

/// An expression over the results of what it has added to the context.
ExpressionPtr bindAggregate(const syntax::Term& call, const CallContext& context);

/// Likewise for a call with OVER. `order` are its window's sort keys.
ExpressionPtr bindOverCall(const syntax::Term& call, const std::optional<syntax::Frame>& frame,
                           const Expressions& order, const CallContext& context);

}  // namespace weir::sql
