#pragma once

// Subqueries in expressions and LATERAL ones, which all become joins.

#include <vector>

#include "sql/bind/binder.h"

namespace weir::sql {

struct Subquery {
  const syntax::Term* term;
  /// What stands before IN.
  Expressions operands;
  Bound rows;
  /// Any column before this one belongs to a query around it.
  ColumnId firstColumn = 0;
  ColumnId result = 0;
};

/// Adds the result of each subquery to the rows of `input`.
RelationPtr joinSubqueries(Binder& binder, RelationPtr input,
                           const std::vector<Subquery>& subqueries);

/// The rows for which the condition is true. It alone uses the subqueries.
RelationPtr filterBy(Binder& binder, RelationPtr input, const ExpressionPtr& condition,
                     std::vector<Subquery> subqueries);

/// Joins each row of `outer` with the rows of `inner`, which may read that row's columns, and
/// defines only those from `firstColumn` on.
RelationPtr joinCorrelated(Binder& binder, const RelationPtr& outer, const RelationPtr& inner,
                           ColumnId firstColumn, JoinType type, const Span& span);

/// Does the same for any shape of `inner`, at the cost of reading `outer` again.
RelationPtr joinByDomain(Binder& binder, const RelationPtr& outer, const RelationPtr& inner,
                         JoinType type, const Span& span);

/// The part of `outer` from which a join of that type can take the values of the `columns`. It
/// leaves out the joins of earlier subqueries, or each would double the plan. Throws `Mistake` if
/// that part could give other values when it is read again.
RelationPtr sourceOfDomain(RelationPtr outer, const ColumnSet& columns, JoinType type,
                           const Span& span);

/// Gives the calls new columns, and defines the old ones of those. A left join gives NULL where
/// there is no group, which is right for all but COUNT.
std::vector<Definition> resultsAfterLeftJoin(Binder& binder, Aggregate& aggregate);

}  // namespace weir::sql
