#pragma once

// The rewrites of a bound query, in the order in which they are applied. Each has a file of its
// own.

#include "sql/plan/relation.h"

namespace weir::sql {

/// Turns ROW_NUMBER, under a condition that bounds it, into a `Top`.
RelationPtr findTops(const RelationPtr& relation);

/// Has an aggregate by windows make those itself, so that no row is repeated for each.
RelationPtr fuseWindows(const RelationPtr& relation);

/// Moves each condition as near to the tables as it can go, or into a join.
RelationPtr pushFilters(const RelationPtr& relation);

/// Drops what no result depends on, and notes the columns that are `used` of each operator.
/// Without `keepsTime`, that includes a watermark which nothing waits for.
RelationPtr pruneColumns(const RelationPtr& relation, const ColumnSet& used, bool keepsTime);

/// Applies `rewrite` to each input.
template <class Rewrite>
RelationPtr rewriteInputs(const Relation& relation, const Rewrite& rewrite) {
  std::vector<RelationPtr> inputs;
  inputs.reserve(relation.inputs.size());
  for (const RelationPtr& input : relation.inputs) inputs.push_back(rewrite(input));
  return withInputs(relation, std::move(inputs));
}

}  // namespace weir::sql
