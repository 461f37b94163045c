#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sql/build/plan.h"
#include "sql/syntax/lexer.h"

namespace weir::sql {

/// Takes the statements of a session one after another. It runs nothing: queries and INSERTs gather
/// until they are taken as one job's plan. The functions throw `Mistake`.
class Interpreter {
 public:
  explicit Interpreter(Mode mode) : environment{Settings(mode)} {}

  /// `path` is what messages call the text. The statements are valid as long as the interpreter.
  std::vector<syntax::Statement> parse(std::string path, std::string text,
                                       const syntax::Parameters& parameters);

  /// Returns what EXPLAIN has to show. SHOW and DESCRIBE count as queries.
  std::string take(const syntax::Statement& statement, const PlanOptions& options);

  /// Takes a query, whose result `adapt` may give other columns.
  void addResult(const syntax::Query& query, const std::function<void(Binder&, Target&)>& adapt);

  bool hasJob() const { return !targets_.empty(); }
  /// Whether the job has a result to show.
  bool hasResult() const;
  Plan plan(const PlanOptions& options) { return makePlan(tables_, targets_, options); }
  /// Starts the next job.
  void clear();

  Environment environment;

 private:
  using Rows = std::vector<std::vector<std::optional<std::string>>>;

  void apply(const syntax::CreateTable& statement, const Span& span);
  void apply(const syntax::CreateView& statement, const Span& span);
  void apply(const syntax::Set& statement, const Span& span);
  void apply(const syntax::Describe& statement, const Span& span);
  void apply(const syntax::Show& statement, const Span& span);
  /// For the catalog's own.
  void apply(const auto& statement, const Span& /*span*/) { environment.catalog.apply(statement); }
  std::vector<Target> bind(const syntax::Run& statement, JobTables& tables) const;
  void show(const std::vector<std::string>& names, const Rows& rows, const Span& span);

  std::deque<Source> sources_;
  JobTables tables_;
  std::vector<Target> targets_;
};

}  // namespace weir::sql
