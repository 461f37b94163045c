#pragma once

// What the conditions of a join say about its keys and its times.

#include <optional>

#include "sql/plan/relation.h"

namespace weir::sql {

/// An equality of something of the left row with something of the right.
struct JoinKey {
  ExpressionPtr left, right;
  bool matchesNulls;
};

/// The right's time is from `lower` to `upper` after the left's. Both bounds count.
struct TimeBound {
  ColumnId left, right;
  std::optional<Duration> lower, upper;
};

struct JoinSides {
  std::optional<JoinKey> keyIn(const Expression& condition) const;
  /// For a comparison of two timestamps, each with any constant intervals added.
  std::optional<TimeBound> boundIn(const Expression& condition) const;

  ColumnSet left, right;
};

}  // namespace weir::sql
