#pragma once

#include <functional>
#include <vector>

#include "sql/bind/binder.h"
#include "sql/bind/subqueries.h"

namespace weir::sql {

/// Binds the expressions of one clause.
struct TermBinder {
  ExpressionPtr bind(const syntax::Term& term) const;
  /// It must be a BOOLEAN.
  ExpressionPtr condition(const syntax::Term& term) const;
  /// Takes the fields that the names lead to.
  ExpressionPtr follow(ExpressionPtr row, std::span<const syntax::Name> fields,
                       const Span& span) const;

  Binder& binder;
  const Scope& scope;
  /// Such as "WHERE", for messages.
  const char* clause;
  /// Where subqueries go, if the clause may have any. A column stands for each.
  std::vector<Subquery>* subqueries = nullptr;
  /// It sees each term first, and returns null for one that is nothing special to it.
  std::function<ExpressionPtr(const syntax::Term&)> special;
};

SortKey sortKeyOf(const syntax::SortItem& item, ColumnId column);

/// The same text for expressions that are the same.
std::string identityOf(const Expression& expression);

}  // namespace weir::sql
