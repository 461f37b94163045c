#pragma once

#include <map>

#include "sql/plan/relation.h"

namespace weir::sql {

/// For some columns, another of the same type.
using Renaming = std::map<ColumnId, ColumnId>;

ExpressionPtr withReadsRenamed(const ExpressionPtr& expression, const Renaming& renaming);

/// The operation, reading the other columns instead. It leaves alone those that read only stored
/// columns, and MATCH_RECOGNIZE, none of which can see the row of a query around them.
Relation::Operation withReadsRenamed(Relation::Operation operation, const Renaming& renaming);

}  // namespace weir::sql
