#pragma once

// A bound query: a tree of relational operators. A column keeps its id from the operator that
// defines it to the last that reads it, so a rewrite moves an expression without changing it.

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "sql/connectors/connector.h"
#include "sql/eval/expression.h"
#include "sql/plan/aggregate_call.h"
#include "sql/syntax/tree.h"

namespace weir::sql {

using ColumnSet = std::set<ColumnId>;
using syntax::JoinType;

/// The names and types of all columns of a job.
class Columns {
 public:
  ColumnId add(std::string name, Type type);
  /// The id of the next that is added.
  ColumnId next() const { return static_cast<ColumnId>(all_.size()); }

  const std::string& nameOf(ColumnId column) const { return all_[column].first; }
  const Type& typeOf(ColumnId column) const { return all_[column].second; }
  ExpressionPtr read(ColumnId column, const Span& span = {}) const {
    return columnOf(column, typeOf(column), span);
  }

 private:
  // It does not move its elements.
  std::deque<std::pair<std::string, Type>> all_;
};

/// A table that a job reads, once however often its queries name it.
struct TableSource {
  StoredTable table;
  TableReader reader;
  /// Of a host program's stream: the column that has its event time.
  std::optional<std::size_t> timeColumn;
  /// Of the setting `scan.watermark.idle-timeout` or `table.exec.source.idle-timeout`.
  std::optional<Duration> idleTimeout;
};

struct Definition {
  ColumnId column;
  ExpressionPtr expression;
};

struct Scan {
  std::shared_ptr<const TableSource> source;
  /// One for each of the table's.
  ColumnIds columns;
};

struct Values {
  ColumnIds columns;
  std::vector<Expressions> rows;
};

/// Adds columns. Each may use those before it.
struct Project {
  std::vector<Definition> definitions;
};

struct Filter {
  ExpressionPtr condition;
};

/// Makes a time attribute.
struct Watermark {
  ColumnId time;
  /// The column with each row's claim, unless that is the time less `delay`.
  std::optional<ColumnId> claim;
  Duration delay{};
  std::optional<Duration> idleTimeout;
};

/// Adds CURRENT_WATERMARK of a time attribute.
struct ReadWatermark {
  ColumnId time, result;
};

/// Repeats a row for each entry of a collection, and adds that.
struct Unnest {
  ColumnId collection;
  /// A map's key and value, the fields of a row, or else the element.
  ColumnIds parts;
  std::optional<ColumnId> ordinal;
  /// A row with no entry is kept, with NULLs.
  bool keepsEmpty = false;
};

/// Repeats a row for each of its windows, and adds their bounds.
struct Windowing {
  enum class Kind : std::uint8_t { Tumble, Hop, Cumulate, Session };

  Kind kind = Kind::Tumble;
  /// A session's gap is its `size`. A step is a `slide`.
  Duration size{}, slide{}, offset{};
  ColumnId time = 0;
  ColumnIds partition;
  ColumnId start = 0, end = 0, last = 0;
  /// Of the time column.
  Span span;
  /// It stands in GROUP BY, where a size need be no multiple of the slide.
  bool isInGroupBy = false;
};

struct Emission {
  Span span;
  std::int64_t everyRows = 0;
  Duration every{}, lateness{};
};

/// Its columns are the keys, the windows' and the calls'.
struct Aggregate {
  ColumnIds keys;
  std::vector<AggregateCall> calls;
  /// Set by `fuseWindows`.
  std::optional<Windowing> windows;
  std::optional<Emission> emission;
};

/// Adds the results of functions with OVER.
struct Over {
  ColumnIds partition;
  std::vector<SortKey> order;
  std::vector<OverCall> calls;
  /// Its select list has another window.
  bool isOneOfSeveral = false;
};

/// The rows of each partition whose places in an order are after `skip` and up to `count`.
struct Top {
  ColumnIds partition;
  std::vector<SortKey> order;
  std::int64_t skip = 0;
  /// Without it, it sorts all rows.
  std::optional<std::int64_t> count;
  std::optional<ColumnId> rank;
  /// It comes of ORDER BY or LIMIT, and not of ROW_NUMBER.
  bool isClause = false;
};

struct Join {
  JoinType type = JoinType::Inner;
  Expressions conditions;
  /// The left's column after FOR SYSTEM_TIME AS OF.
  std::optional<ColumnId> systemTime;
  bool isAsOf = false;

  /// Its right side is not a plain table, so that to filter it is to change the versions.
  bool takesVersions() const { return systemTime || isAsOf; }
};

/// UNION ALL.
struct Union {
  ColumnIds columns;
  /// For each input, those that become `columns`.
  std::vector<ColumnIds> sources;
};

/// What an expression of MATCH_RECOGNIZE reads of the rows that have matched.
struct PatternRead {
  enum class Kind : std::uint8_t { First, Last, Aggregate, Time };

  Kind kind = Kind::Last;
  ColumnId result = 0;
  /// Empty for all rows.
  std::string variable;
  std::size_t offset = 0;
  /// The column of the input that `First` and `Last` read.
  ColumnId column = 0;
  std::optional<AggregateCall> call;
};

struct PatternExpressions {
  std::vector<PatternRead> reads;
  /// They use only the results of the reads.
  std::vector<Definition> definitions;
};

/// Its columns are the partition's and the measures.
struct Match {
  std::shared_ptr<const syntax::Recognition> clause;
  ColumnIds partition;
  std::vector<SortKey> order;
  std::optional<Duration> within;
  /// By variable, with one definition each.
  std::vector<std::pair<std::string, PatternExpressions>> conditions;
  PatternExpressions measures;
  /// The measures that are MATCH_ROWTIME.
  ColumnIds times;
};

struct Relation;
using RelationPtr = std::shared_ptr<const Relation>;

struct Relation {
  using Operation = std::variant<Scan, Values, Project, Filter, Watermark, ReadWatermark, Unnest,
                                 Windowing, Aggregate, Over, Top, Join, Union, Match>;

  template <class Kind>
  const Kind* as() const {
    return std::get_if<Kind>(&operation);
  }

  Operation operation;
  std::vector<RelationPtr> inputs;
  Span span;
  /// How long its state is kept.
  std::optional<Duration> ttl;
  /// Set by `pruneColumns`: those of its columns that are used.
  ColumnSet used;
  /// Of the tree from here down.
  std::size_t depth = 1, size = 1;
};

/// Works out the depth and size. Throws `Mistake` if the tree is too large.
RelationPtr makeRelation(Relation relation);
/// The same operation on other inputs.
RelationPtr withInputs(const Relation& relation, std::vector<RelationPtr> inputs);

/// Each returns `input` if there is nothing to do.
RelationPtr filtered(RelationPtr input, const Expressions& conditions);
RelationPtr projected(RelationPtr input, std::vector<Definition> definitions);

/// The columns that it gives.
ColumnSet columnsOf(const Relation& relation);
/// Those that the operation itself reads.
ColumnSet readsOf(const Relation& relation);
ColumnSet readsOf(const Expression& expression);
bool readsOnly(const Expression& expression, const ColumnSet& columns);
bool isVolatile(const Expression& expression);

/// Appends the operands of a conjunction, or else the condition itself. TRUE has none.
void addConjuncts(const ExpressionPtr& condition, Expressions& conjuncts);
/// TRUE if there are none.
ExpressionPtr allOf(const Expressions& conditions);

}  // namespace weir::sql
