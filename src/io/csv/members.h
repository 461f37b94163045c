#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "weir/io/read_options.h"
#include "weir/io/schema.h"

namespace weir::csv_text {

/// A scalar or a collection, or an optional one, that is read from a file.
struct Member {
  std::string name;
  /// Within the whole tuple.
  std::size_t offset = 0;
  Schema schema;
  /// The names of its columns; nearly always one.
  std::vector<std::string> columns;
  bool mapped = false;

  const Schema& scalar() const {
    return schema.kind == Schema::Kind::Optional ? *schema.element : schema;
  }
};

/// A tuple type with its nesting flattened.
struct Members {
  std::size_t tupleBytes = 0;
  std::vector<Member> values;
  /// Of the `LineNumber` members.
  std::vector<std::size_t> lineOffsets;
  /// The user gave no names: the type is a scalar, `std::tuple` or `std::pair`.
  bool anonymous = false;

  std::vector<std::string> names() const;
};

/// Throws `UsageError` for a member that no column can hold, or a wrong entry of `columns`. In a
/// `declared` file a column may hold a struct.
Members membersOf(const Schema& schema, const ColumnMap& columns, bool declared = false);

/// Without a header: the columns of each of `values`, from 0.
std::vector<std::vector<std::size_t>> numberedColumns(const Members& members);

}  // namespace weir::csv_text
