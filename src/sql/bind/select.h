#pragma once

#include "sql/bind/binder.h"

namespace weir::sql {

/// The clauses of a SELECT over the rows of its FROM, and then the ORDER BY and LIMIT of `query`.
/// `sorted` is as in `Binder::query`.
Bound bindSelect(Binder& binder, const syntax::Select& select, const syntax::Query& query,
                 Bound input, const Scope* outer, bool sorted);

/// An aggregate that leaves one of each row.
Bound distinct(Binder& binder, Bound rows, const Span& span);

}  // namespace weir::sql
