#pragma once

// The subcommands, for SQL. They return and throw as those of cli/commands.h do.

#include <optional>
#include <string>

#include "cli/commands.h"
#include "spl/main/options.h"
#include "sql/interpreter.h"

namespace weir::cli {

/// Whether one of the words names a script.
bool namesScript(const JobRequest& request);

/// `weir sql`, and `weir run` of a script.
int runSql(const JobRequest& request);
int checkSql(const JobRequest& request);
int graphSql(const JobRequest& request, DrawingFormat format);

/// Runs statements as they are given, and keeps what they declare.
class ScriptRunner {
 public:
  /// `options` has the values of the script's parameters.
  ScriptRunner(const SqlOptions& own, spl::JobOptions options);

  /// Returns the status of the first job that fails, or 0. Throws `sql::Mistake`.
  int run(std::string path, std::string text);

  /// Gives `take` the plan of each job, and runs none.
  void plan(std::string path, std::string text, const std::function<void(const sql::Plan&)>& take);

  const sql::Environment& environment() const { return interpreter_.environment; }

 private:
  /// `take` returns a status, and any but 0 ends the script. `isOwn` says that the job does what
  /// the script is for, and does not just show something.
  int forEachJob(std::string path, std::string text, bool explains,
                 const std::function<int(const sql::Plan&, bool isOwn)>& take);
  /// Throws for a mistake in a later statement before an earlier one has written anything.
  void rehearse(const std::vector<sql::syntax::Statement>& statements) const;
  int launch(const sql::Plan& plan, const std::string& name, bool isOwn);

  spl::JobOptions options_;
  /// For what the script is for, and for SHOW and the like.
  sql::PlanOptions planOptions_, showOptions_;
  sql::Interpreter interpreter_;
  bool writesFile_;
  int jobs_ = 0, results_ = 0;
  /// The last job was asked to stop, so its input may not have ended.
  bool wasStopped_ = false;
};

/// Reads statements from the terminal until its end.
int runShell(ScriptRunner& runner);

/// Shows a result as aligned columns on standard output. On a terminal, one that changes is redrawn
/// in place.
sql::TableWriter tableWriter();

}  // namespace weir::cli
