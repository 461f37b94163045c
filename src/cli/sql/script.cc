// Runs, checks and draws SQL scripts.

#include <unistd.h>

#include <algorithm>

#include "cli/folders.h"
#include "cli/sql/commands.h"
#include "io/text/ascii.h"
#include "spl/main/console.h"
#include "spl/main/run_graph.h"
#include "spl/main/supervisor.h"

namespace weir::cli {
namespace {

bool isScriptName(std::string_view word) {
  constexpr std::string_view ending = ".sql";
  return word.size() > ending.size() &&
         equalIgnoringCase(word.substr(word.size() - ending.size()), ending) &&
         (isFile(word) || word.find_first_of("= \t\r\n") == std::string_view::npos);
}

/// A query has a blank before any equals sign.
bool isParameter(std::string_view word) {
  return spl::isValue(word) && word.find_first_of(" \t\r\n'(") > word.find('=') &&
         !isScriptName(word);
}

/// The command's words, sorted out.
struct ScriptRequest {
  explicit ScriptRequest(const JobRequest& request) {
    std::vector<std::string> flags = request.jobFlags;
    for (const std::string& word : request.words) {
      if (isParameter(word)) {
        flags.push_back("--value=" + word);
      } else if (!subject) {
        subject = word;
      } else {
        throw UsageError("there is no use for " + excerpt(word) +
                         ": put the whole query in double quotes, and give a value as name=value");
      }
    }
    options = spl::parseJobOptions(flags);
  }

  bool isQuery() const { return subject && !isScriptName(*subject); }
  std::string path() const { return isQuery() ? "query" : subject.value_or("standard input"); }
  std::string text() const {
    if (!subject || isQuery()) return subject ? *subject : readText("-");
    if (!isFile(*subject)) throw UsageError("there is no file " + excerpt(*subject));
    return readText(*subject);
  }

  /// A script's file, or a query.
  std::optional<std::string> subject;
  spl::JobOptions options;
};

sql::TableWriter resultWriterFor(const SqlOptions& own) {
  using enum sql::ResultFormat;
  const bool isShown = own.output == "-";
  std::string format = own.format;
  if (format.empty() && isShown) format = isatty(STDOUT_FILENO) != 0 ? "table" : "csv";
  if (format.empty())
    format =
        fs::path(own.output).filename().string().find("json") != std::string::npos ? "json" : "csv";
  if (format != "table")
    return sql::resultWriter(format == "csv" ? Csv : format == "json" ? Json : None, own.output);
  if (!isShown) throw UsageError("a table is for the terminal: write a file as csv or json");
  return tableWriter();
}

}  // namespace

bool namesScript(const JobRequest& request) {
  return std::ranges::any_of(request.words, isScriptName);
}

ScriptRunner::ScriptRunner(const SqlOptions& own, spl::JobOptions options)
    : options_(std::move(options)),
      planOptions_{resultWriterFor(own), options_.run.untilCaughtUp, true},
      showOptions_{own.output == "-" ? planOptions_.result : resultWriterFor({})},
      interpreter_(own.mode),
      writesFile_(own.output != "-") {}

void ScriptRunner::rehearse(const std::vector<sql::syntax::Statement>& statements) const try {
  sql::Interpreter copy = interpreter_;
  copy.environment.mayOpenFiles = false;
  for (const sql::syntax::Statement& statement : statements) {
    copy.take(statement, planOptions_);
    if (copy.hasJob()) copy.plan(planOptions_);
    copy.clear();
  }
} catch (const sql::UnknownColumns&) {
  // An earlier statement may write that file.
  return;
}

// A job that ends is run before the next statement, which may read what it has written. The INSERTs
// that would never end run together.
int ScriptRunner::forEachJob(std::string path, std::string text, bool explains,
                             const std::function<int(const sql::Plan&, bool)>& take) {
  const auto statements = interpreter_.parse(std::move(path), std::move(text), options_.values);
  if (!options_.dataDirectory.empty()) fs::current_path(std::exchange(options_.dataDirectory, {}));
  for (const sql::syntax::Statement& statement : statements) {
    const auto* run = std::get_if<sql::syntax::Run>(&statement.content);
    if (writesFile_ && run != nullptr && run->query && !run->explains && ++results_ > 1)
      throw sql::Mistake(statement.span, "the output file takes the result of only one query",
                         "INSERT the others into tables");
  }
  interpreter_.clear();
  if (statements.size() > 1) rehearse(statements);
  wasStopped_ = false;
  bool isOwn = false;
  for (const sql::syntax::Statement& statement : statements) {
    const std::string shown = interpreter_.take(statement, planOptions_);
    if (explains && !shown.empty()) writeFile("-", shown);
    if (!interpreter_.hasJob()) continue;
    isOwn |= std::holds_alternative<sql::syntax::Run>(statement.content) ||
             std::holds_alternative<sql::syntax::CreateTable>(statement.content);
    const sql::Plan plan = interpreter_.plan(isOwn ? planOptions_ : showOptions_);
    if (!plan.isFinite && !interpreter_.hasResult() && &statement != &statements.back()) continue;
    if (const int status = take(plan, std::exchange(isOwn, false))) return status;
    interpreter_.clear();
    if (wasStopped_ && plan.waitsForEnd)
      spl::say("warning: the result needs all of the input, so there is none yet");
    if (wasStopped_ && &statement != &statements.back()) {
      spl::say("warning: the job was stopped, so the rest of the script is not run");
      break;
    }
  }
  return 0;
}

int ScriptRunner::run(std::string path, std::string text) {
  const std::string name = fs::path(path).stem();
  return forEachJob(std::move(path), std::move(text), true,
                    [&](const sql::Plan& plan, bool isOwn) { return launch(plan, name, isOwn); });
}

void ScriptRunner::plan(std::string path, std::string text,
                        const std::function<void(const sql::Plan&)>& take) {
  forEachJob(std::move(path), std::move(text), false, [&](const sql::Plan& plan, bool isOwn) {
    if (isOwn) take(plan);
    return 0;
  });
}

int ScriptRunner::launch(const sql::Plan& plan, const std::string& name, bool isOwn) {
  spl::JobOptions options = isOwn ? options_ : spl::JobOptions{.quiet = true};
  RunOptions& run = options.run;
  if (isOwn && ++jobs_ > 1 && !run.stateDirectory.empty())
    run.stateDirectory += "/job-" + std::to_string(jobs_);
  if (run.period == RunOptions().period)
    run.period = environment().settings.period().value_or(run.period);
  sigset_t before;
  sigprocmask(SIG_SETMASK, nullptr, &before);
  std::fflush(nullptr);
  const int status = spl::supervise(
      options, false,
      [&](const spl::JobOptions& given, std::uint32_t /*relaunches*/) {
        Graph graph;
        return spl::runGraph(name, given, [&]() -> Graph& {
          plan.addTo(graph);
          return graph;
        });
      },
      &wasStopped_);
  // A signal that the job has had must not end the script's process as well.
  const sigset_t stops = spl::stopSignals();
  for (const timespec none{}; sigtimedwait(&stops, nullptr, &none) > 0;) {
  }
  sigprocmask(SIG_SETMASK, &before, nullptr);
  return status;
}

int runSql(const JobRequest& request) {
  // A limit on the size of files is then an error that names the file, and no crash.
  std::signal(SIGXFSZ, SIG_IGN);
  const ScriptRequest script(request);
  ScriptRunner runner(request.sql, script.options);
  return !script.subject && isatty(STDIN_FILENO) != 0 ? runShell(runner)
                                                      : runner.run(script.path(), script.text());
}

int checkSql(const JobRequest& request) {
  const ScriptRequest script(request);
  ScriptRunner(request.sql, script.options)
      .plan(script.path(), script.text(), [](const sql::Plan&) {});
  return 0;
}

int graphSql(const JobRequest& request, DrawingFormat format) {
  const ScriptRequest script(request);
  ScriptRunner(request.sql, script.options)
      .plan(script.path(), script.text(), [&](const sql::Plan& plan) {
        writeFile("-", draw(plan, fs::path(script.path()).stem(), format));
      });
  return 0;
}

}  // namespace weir::cli
