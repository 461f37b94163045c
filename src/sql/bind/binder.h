#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "sql/bind/catalog.h"
#include "sql/bind/scope.h"
#include "sql/bind/settings.h"
#include "sql/functions/functions.h"

namespace weir::sql {

/// What the statements of a session see.
struct Environment {
  Settings settings;
  Catalog catalog;
  /// The host program's, by their names in capitals.
  std::map<std::string, OwnFunction> functions;
  std::map<std::string, std::shared_ptr<const OwnAggregate>> aggregates;
  /// If not, a table whose columns only its file can tell throws `UnknownColumns`.
  bool mayOpenFiles = true;
};

struct UnknownColumns : std::exception {};

/// What the queries of one job share.
struct JobTables {
  Columns columns;
  /// By the table and its hints, or by the path of a file.
  std::map<std::pair<EntryPtr, std::string>, std::shared_ptr<const TableSource>> sources;
};

/// A query, and where its rows go.
struct Target {
  Bound query;
  Span span;
  Mode mode = Mode::Automatic;
  Zone zone;
  /// Of the columns, as the sink has them.
  std::vector<Type> types;
  /// The rest is set for an INSERT.
  std::optional<TableWriter> writer;
  std::string table;
  ColumnIds primaryKey;
};

/// Resolves the names of one statement, and checks its types. The functions throw `Mistake`.
class Binder {
 public:
  Binder(const Environment& session, JobTables& job)
      : environment(session),
        columns(job.columns),
        zone(session.settings.zone()),
        job_(job),
        database_(session.catalog.current()),
        ttl_(session.settings.stateTtl()) {}

  /// Only the outermost query of a statement is `sorted` by an ORDER BY that has no LIMIT.
  Bound query(const syntax::Query& query, const Scope* outer = nullptr, bool sorted = false);
  Bound view(const syntax::NamedQuery& view, const Scope* outer = nullptr);
  Target result(const syntax::Query& query);
  Target insert(const syntax::Insert& statement);
  /// Checks what can be checked without its connector.
  void check(const syntax::CreateTable& table);

  // The rest is for the binder's own parts.

  Bound from(const syntax::Table& table, const Scope* outer);
  /// An operator, with the time for which state is kept here.
  RelationPtr make(Relation::Operation operation, std::vector<RelationPtr> inputs,
                   const Span& span) const;
  /// The column that has the expression's value. Unless it is a column, it is added to
  /// `definitions`.
  ColumnId define(const ExpressionPtr& expression, std::vector<Definition>& definitions,
                  std::string name = {});
  ExpressionPtr call(std::string_view function, Expressions arguments, const Span& span) const {
    return callFunction(function, std::move(arguments), {span, zone});
  }
  ExpressionPtr convert(ExpressionPtr expression, const Type& type) const {
    const Span span = expression->span;
    return cast(std::move(expression), type, {span, zone});
  }
  /// The value of a term that must be a constant: an interval that is no month, or a whole number.
  Duration duration(const syntax::Term& term, const char* what, bool mayBeNegative = false);
  std::int64_t count(const syntax::Term& term, const char* what);
  Windowing windowing(const std::string& function, const syntax::Terms& intervals, ColumnId time,
                      const Span& span);
  /// Counts a step, so that views which double in size are refused in good time.
  void spend(const Span& span);
  Mode mode() const { return environment.settings.mode(); }

  const Environment& environment;
  Columns& columns;
  const Zone zone;

 private:
  /// An entry of WITH, and those that it can see.
  struct CommonTable {
    const syntax::NamedQuery* query;
    const CommonTable* earlier;
    const Scope* outer;
  };

  // queries.cc
  Bound values(const syntax::ValuesList& list, const Scope* outer, const Span& span);
  Bound setOperation(const syntax::SetOperation& operation, const Scope* outer, const Span& span);
  Bound unionAll(std::vector<Bound> operands, const Span& span);
  Bound countedSet(std::vector<Bound> operands, const syntax::SetOperation& operation,
                   const Span& span);

  // tables.cc
  Bound namedTable(const syntax::Table& table);
  Bound unnest(const syntax::Table& table, const Scope& scope, RelationPtr input, bool keepsEmpty);
  Bound windowed(const syntax::Table& table, const Scope* outer);

  // joins.cc
  Bound join(const syntax::Table& table, const Scope* outer);
  Bound lateralJoin(const syntax::Table& table, const Bound& left, const Scope* outer);

  // stored_tables.cc
  StoredTable storedTable(const syntax::CreateTable& table,
                          const std::vector<Option>& hinted) const;
  Bound scan(const EntryPtr& entry, const syntax::Table& use);
  Bound scanOf(const std::shared_ptr<const TableSource>& source, const Span& span);
  Bound completed(Bound stored, const syntax::CreateTable& table, const TableSource& source);

  JobTables& job_;
  std::string database_;
  std::optional<Duration> ttl_;
  const CommonTable* commonTables_ = nullptr;
  std::size_t steps_ = 0;
  int depth_ = 0;
};

/// Gives the table its alias, and its columns theirs.
Bound renamed(Bound table, const std::string& name, const std::vector<syntax::Name>& aliases);

/// MATCH_RECOGNIZE.
Bound bindMatch(Binder& binder, const Bound& input,
                const std::shared_ptr<const syntax::Recognition>& clause);

}  // namespace weir::sql
