#pragma once

#include <optional>
#include <vector>

#include "sql/syntax/tree.h"

namespace weir::sql {

/// The time that a STATE_TTL hint gives a query of these tables, which may be null. An operator has
/// one time for all its state, so the longest counts. A table that is not named has the `usual`.
std::optional<Duration> hintedTtl(const std::vector<Option>& hints, const syntax::Table* from,
                                  std::optional<Duration> usual);

}  // namespace weir::sql
