#pragma once

// A script as it was written.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "sql/connectors/connector.h"
#include "sql/eval/expression.h"

namespace weir::sql::syntax {

struct Name {
  std::string text;
  Span span;
};
/// As in `shop.orders.id`.
using Path = std::vector<Name>;

struct Term;
struct Query;
struct Table;
using TermPtr = std::shared_ptr<const Term>;
using QueryPtr = std::shared_ptr<const Query>;
using TablePtr = std::shared_ptr<const Table>;
using Terms = std::vector<TermPtr>;

struct SortItem {
  TermPtr term;
  bool descends = false;
  std::optional<bool> nullsFirst;
};

struct FrameBound {
  enum class Kind : std::uint8_t { Start, Preceding, CurrentRow, Following, End };
  Kind kind = Kind::Start;
  TermPtr offset;
};

struct Frame {
  bool countsRows = false;
  FrameBound from, to{FrameBound::Kind::CurrentRow};
};

/// What follows OVER.
struct Window {
  Span span;
  /// An entry of the WINDOW clause that it builds on.
  std::optional<Name> base;
  Terms partitionBy;
  std::vector<SortItem> orderBy;
  std::optional<Frame> frame;
};

/// An expression.
struct Term {
  enum class Kind : std::uint8_t {
    Literal,
    Parameter,  ///< `${name}`, whose `literal` is its text.
    Name,
    Star,   ///< `*`, or with a path `orders.*`.
    Field,  ///< Of its argument. The path has the field's name.
    Call,   ///< In the forms that `callFunction` takes.
    Cast,
    Subquery,
    Exists,
    In,  ///< Its argument is among the query's rows.
  };

  bool calls(std::string_view function) const { return kind == Kind::Call && name == function; }

  Kind kind = Kind::Literal;
  Span span;
  /// Of a function or operator, in capitals. For `In`, the comparison.
  std::string name;
  Terms arguments;
  int depth = 1;

  ExpressionPtr literal;
  Path path;
  Type type;
  QueryPtr query;

  bool isDistinct = false;
  std::optional<bool> ignoresNulls;
  /// Within an aggregate's parentheses, or WITHIN GROUP.
  std::vector<SortItem> orderBy;
  TermPtr filter;
  std::optional<Window> over;
};

struct Selected {
  TermPtr term;
  std::optional<Name> alias;
};

struct PatternElement {
  Name variable;
  std::size_t least = 1, most = 1;
  bool isReluctant = false;
};

/// MATCH_RECOGNIZE.
struct Recognition {
  enum class Skip : std::uint8_t { PastLastRow, ToNextRow, ToFirst, ToLast };

  Span span;
  Terms partitionBy;
  std::vector<SortItem> orderBy;
  std::vector<Selected> measures, definitions;
  Skip skip = Skip::ToNextRow;
  Name skipTarget;
  std::vector<PatternElement> pattern;
  TermPtr within;
};

enum class JoinType : std::uint8_t { Inner, Left, Right, Full, Semi, Anti };

/// An item of FROM.
struct Table {
  enum class Kind : std::uint8_t { Named, File, Derived, Unnest, Windowed, Join, Match };

  Kind kind = Kind::Named;
  Span span;
  std::optional<Name> alias;
  std::vector<Name> columnAliases;
  bool isLateral = false;

  /// A table's name, a file's, or a window function's.
  Path path;
  std::vector<Option> hinted;
  /// FOR SYSTEM_TIME AS OF.
  TermPtr asOf;
  QueryPtr query;

  /// Of UNNEST, or a window function's intervals in their usual order.
  Terms arguments;
  bool hasOrdinality = false;
  Terms partitionBy;
  Name timeColumn;

  /// `left` is also the input of a window function or a pattern.
  TablePtr left, right;
  JoinType joinType = JoinType::Inner;
  bool isNatural = false, isAsOf = false;
  TermPtr condition;
  std::vector<Name> usingColumns;

  std::shared_ptr<const Recognition> recognition;
};

/// One entry of GROUP BY: it stands for each of these sets of expressions.
using GroupingSets = std::vector<Terms>;

struct Emit {
  Span span;
  TermPtr everyRows, everyInterval, lateness;
};

struct Select {
  bool isDistinct = false, groupsByAll = false;
  std::vector<Selected> items;
  TablePtr from;
  TermPtr where, having, qualify;
  std::vector<GroupingSets> groupBy;
  std::vector<std::pair<Name, Window>> windows;
  std::optional<Emit> emit;
};

struct SetOperation {
  enum class Kind : std::uint8_t { Union, Intersect, Except };
  Kind kind = Kind::Union;
  bool keepsAll = false;
  /// Only a union has more than two.
  std::vector<QueryPtr> operands;
};

struct ValuesList {
  std::vector<Terms> rows;
};

/// A view, or an entry of WITH.
struct NamedQuery {
  Path path;
  std::vector<Name> columns;
  QueryPtr query;
};

struct Query {
  Span span;
  std::vector<NamedQuery> with;
  std::variant<Select, SetOperation, ValuesList, QueryPtr> body;
  std::vector<SortItem> orderBy;
  TermPtr limit, offset;
  /// From a STATE_TTL hint. `Option::key` is the table.
  std::vector<Option> stateTtls;
};

struct ColumnDefinition {
  Name name;
  Type type;
  bool isNotNull = false;
  TermPtr computed;
  std::optional<std::string> metadata;
  bool isVirtual = false;
};

struct Watermark {
  Name column;
  TermPtr term;
};

/// As in EXCLUDING WATERMARKS. Both words are in capitals.
struct LikeRule {
  std::string strategy, feature;
};

struct CreateTable {
  Path path;
  bool ifNotExists = false, replaces = false;
  std::vector<ColumnDefinition> columns;
  std::optional<Watermark> watermark;
  std::vector<Name> primaryKey, partitionedBy;
  std::vector<Option> options;
  Path like;
  std::vector<LikeRule> likeRules;
  QueryPtr query;
};

struct CreateView {
  NamedQuery view;
  bool ifNotExists = false, replaces = false;
};

struct CreateDatabase {
  Path path;
  bool ifNotExists = false;
};

struct Drop {
  enum class Kind : std::uint8_t { Table, View, Database };
  Kind kind = Kind::Table;
  Path path;
  bool ifExists = false;
};

struct Use {
  Path path;
  bool isCatalog = false;
};

/// With no key, RESET is for all settings, and SET lists them.
struct Set {
  std::optional<Option> option;
  bool resets = false;
};

struct Insert {
  Span span;
  Path path;
  std::vector<Option> hinted;
  std::vector<Name> columns;
  /// Of PARTITION.
  std::vector<Selected> constants;
  QueryPtr query;
};

/// A query whose result is shown, or a set of INSERTs.
struct Run {
  QueryPtr query;
  std::vector<Insert> inserts;
  bool explains = false;
};

struct Describe {
  /// It is set for a table too, as SELECT * of it.
  QueryPtr query;
  Path path;
};

struct Show {
  /// Such as "TABLES" or "CREATE TABLE".
  Name subject;
  Path path;
  TermPtr like;
};

struct Statement {
  Span span;
  std::variant<CreateTable, CreateView, CreateDatabase, Drop, Use, Set, Run, Describe, Show>
      content;
};

}  // namespace weir::sql::syntax
