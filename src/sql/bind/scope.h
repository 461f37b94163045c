#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sql/plan/relation.h"

namespace weir::sql {

/// A column as a query names it.
struct NamedColumn {
  std::string name;
  ColumnId id;
  /// The name or alias of its table. It may be empty.
  std::string table;
  /// USING has merged it with another, so only a name with its table finds it.
  bool isMerged = false;
};
using NamedColumns = std::vector<NamedColumn>;

/// A relation, and its columns in order.
struct Bound {
  RelationPtr relation;
  NamedColumns columns;

  ColumnIds ids() const;
};

/// The columns that an expression can name: its query's, and then those of the queries around.
struct Scope {
  struct Found {
    ColumnId column;
    /// How many names of the path led to it. The others are fields.
    std::size_t length;
  };

  /// Throws `Mistake` if the name is ambiguous.
  std::optional<Found> find(std::span<const syntax::Name> path) const;
  /// The mistake to throw for a path that it does not find.
  Mistake missing(std::span<const syntax::Name> path) const;
  /// For `*`, or with a table for `table.*`.
  NamedColumns star(const syntax::Name* table) const;

  NamedColumns columns;
  const Scope* outer = nullptr;
};

}  // namespace weir::sql
