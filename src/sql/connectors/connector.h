#pragma once

// Tables that lie outside the job, and how the planner reads and writes them.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sql/values/mistake.h"
#include "sql/values/row_layout.h"
#include "sql/values/zone.h"
#include "weir/io/detail/bytes.h"
#include "weir/runtime/graph.h"

namespace weir::sql {

/// An entry of a WITH clause or an OPTIONS hint.
struct Option {
  std::string key, value;
  /// Of the key.
  Span span;
};

/// Whether an option's value must reach no message, plan or checkpoint.
bool isSecret(std::string_view key);

/// A column that a connector reads or writes. Computed columns are the planner's.
struct StoredColumn {
  std::string name;
  Type type;
  Span span;
  /// The key of a METADATA column.
  std::optional<std::string> metadata;
  bool isVirtual = false;
};

struct StoredTable {
  std::string name;
  Span span;
  std::vector<StoredColumn> columns;
  /// Indexes of columns.
  std::vector<std::size_t> primaryKey, partitionedBy;
  /// No two have one key.
  std::vector<Option> options;
  /// The session's.
  Zone zone;
  /// Set by `discoverColumns` for input that cannot be read twice. It gives all the bytes.
  std::shared_ptr<ByteSource> openedInput;
};

/// What the rows of a table's stream are.
enum class ChangeMode : std::uint8_t {
  AppendOnly,
  /// Each retraction has the whole of the row that it takes back.
  Changes,
  /// An `Insert` sets the row of its primary key. A `Delete` need have only that key.
  Upserts,
};

// Both functions below check the options and throw `Mistake`. What they return touches no file or
// server before it is added to a graph, which keeps the layouts alive.

struct TableReader {
  ChangeMode mode = ChangeMode::AppendOnly;
  bool isFinite = false;
  /// For EXPLAIN, such as "csv from trades.csv". It has no secret.
  std::string description;
  /// Adds the source, and any pure stages that it needs. `rows` has the table's `columns` of those
  /// indexes, which ascend and may be none. It has changes unless the mode is `AppendOnly`.
  std::function<PortId(Graph& graph, Layouts& layouts, const RowLayout& rows,
                       std::span<const std::size_t> columns)>
      add;
};

TableReader readerOf(const StoredTable& table);

struct TableWriter {
  /// The most that it takes. With `Upserts` the table has a primary key.
  ChangeMode mode = ChangeMode::AppendOnly;
  std::string description;
  /// Connects a sink to `from`. `rows` has the columns that are not virtual, under their names. It
  /// has changes only if the query gives them.
  std::function<void(Graph& graph, Layouts& layouts, const RowLayout& rows, PortId from)> add;
};

TableWriter writerOf(const StoredTable& table);

/// For a file that is a table by itself, and a table over one that is declared without columns:
/// reads the start of the file, and fills in the columns and the options that read them.
void discoverColumns(StoredTable& table);

enum class ResultFormat : std::uint8_t { Csv, Json, None };

/// Writes a query's result to a file, or with "-" to standard output. Changes get a first column
/// `op` of +I, -U, +U or -D.
TableWriter resultWriter(ResultFormat format, const std::string& path);

}  // namespace weir::sql
