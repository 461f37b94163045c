// `weir sql` at a terminal.

#include <histedit.h>
#include <poll.h>

#include <algorithm>
#include <clocale>
#include <csignal>
#include <set>

#include "cli/folders.h"
#include "cli/sql/commands.h"
#include "io/text/ascii.h"
#include "spl/main/console.h"
#include "sql/bind/aggregates.h"

namespace weir::cli {
namespace {

/// Empty if there is no home to keep it in.
fs::path historyPath() {
  const char *const state = std::getenv("XDG_STATE_HOME"), *const home = std::getenv("HOME");
  if (state == nullptr && home == nullptr) return {};
  return (state != nullptr ? fs::path(state) : fs::path(home) / ".local/state") / "weir/history";
}

constexpr const char* help =
    "End a statement with a semicolon. Tab completes a name, Ctrl-C ends a query, and Ctrl-D the "
    "shell.\n"
    "Try SELECT * FROM 'some.csv' LIMIT 5; or DESCRIBE, EXPLAIN and SHOW TABLES.";

bool isNamePart(char c) { return isLetter(c) || isDigit(c) || c == '_' || (c & 0x80) != 0; }

class Shell {
 public:
  explicit Shell(ScriptRunner& runner) : runner_(runner) {
    constexpr int remembered = 1000;
    history(history_.get(), &event_, H_SETSIZE, remembered);
    history(history_.get(), &event_, H_SETUNIQUE, 1);
    history(history_.get(), &event_, H_LOAD, path_.c_str());
    el_set(editor_.get(), EL_CLIENTDATA, this);
    el_set(editor_.get(), EL_EDITOR, "emacs");
    el_set(editor_.get(), EL_SIGNAL, 1);
    el_set(editor_.get(), EL_HIST, history, history_.get());
    el_set(
        editor_.get(), EL_PROMPT,
        +[](EditLine* editor) { return of(editor).statement_.empty() ? "weir> " : "  ... "; });
    el_set(
        editor_.get(), EL_ADDFN, "complete", "Completes a name",
        +[](EditLine* editor, int) { return of(editor).complete(); });
    el_set(editor_.get(), EL_BIND, "^I", "complete", nullptr);
    el_set(editor_.get(), EL_BIND, "^R", "em-inc-search-prev", nullptr);
  }

  int run() {
    spl::say(help);
    for (;;) {
      int size = 0;
      const char* const line = el_gets(editor_.get(), &size);
      if (line == nullptr) {
        const bool wasInterrupted = size < 0 && errno == EINTR;
        spl::say("");
        if (!wasInterrupted) return 0;
        statement_.clear();
        continue;
      }
      statement_ += line;
      const std::string_view text =
          std::string_view(statement_).substr(0, statement_.find_last_not_of("; \t\n") + 1);
      if (equalIgnoringCase(text, "quit") || equalIgnoringCase(text, "exit")) return 0;
      const bool asksForHelp =
          equalIgnoringCase(text, "help") || text.starts_with('.') || text.starts_with('\\');
      if (asksForHelp) spl::say(help);
      if (text.empty() || asksForHelp) statement_.clear();
      if (sql::syntax::isComplete(statement_)) execute(std::exchange(statement_, {}));
    }
  }

 private:
  static Shell& of(EditLine* editor) {
    void* self = nullptr;
    el_get(editor, EL_CLIENTDATA, &self);
    return *static_cast<Shell*>(self);
  }

  void execute(const std::string& text) {
    try {
      remember(text);
      runner_.run("query", text);
    } catch (...) {
      reportFailure(std::current_exception());
    }
  }

  /// Secrets are left out.
  void remember(const std::string& text) {
    sql::Source shown{"", text.substr(0, text.size() - 1)};
    std::string before;
    for (const sql::syntax::Token& token : sql::syntax::tokenize(shown, {})) {
      if (const std::string word = std::exchange(before, token.key);
          token.text == "-" && (word == "FROM" || word == "JOIN"))
        throw UsageError("standard input is the terminal here, and no table");
      if (token.kind == sql::syntax::Token::Kind::String &&
          token.span.text().substr(1).starts_with(token.text))
        files_.insert(token.text);
    }
    history(history_.get(), &event_, H_ENTER, shown.text.c_str());
    std::error_code ignored;
    fs::create_directories(path_.parent_path(), ignored);
    history(history_.get(), &event_, H_SAVE, path_.c_str());
  }

  /// Of tables, their columns, functions and keywords, and of the columns of the files in use.
  std::vector<std::string> names(std::string_view line) {
    std::vector<std::string> all = sql::functionNames();
    std::ranges::copy(sql::aggregateNames(), std::back_inserter(all));
    all.insert(all.end(),
               {"CREATE", "DESCRIBE",  "DESCRIPTOR", "DISTINCT",   "EXPLAIN",     "FROM",
                "GROUP",  "HAVING",    "INSERT",     "INTERVAL",   "JOIN",        "LIMIT",
                "ORDER",  "PARTITION", "QUALIFY",    "SELECT",     "SHOW",        "TABLE",
                "TUMBLE", "WATERMARK", "WHERE",      "window_end", "window_start"});
    std::vector<sql::syntax::Table> tables;
    for (const auto& entry : runner_.environment().catalog.entriesOf({})) {
      all.push_back(entry.first);
      tables.push_back({.path = {{entry.first}}});
    }
    sql::Source typed{"", statement_ + std::string(line)};
    std::set<std::string> files = files_;
    for (const sql::syntax::Token& token : sql::syntax::tokenize(typed, {}))
      files.insert(token.text);
    for (const std::string& file : files) {
      if (isFile(file))
        tables.push_back({.kind = sql::syntax::Table::Kind::File, .path = {{file}}});
    }
    for (const sql::syntax::Table& table : tables) {
      try {
        for (const sql::NamedColumn& column :
             sql::Binder(runner_.environment(), tables_).from(table, nullptr).columns)
          all.push_back(column.name);
      } catch (const Error&) {
        // A table that cannot be read has no columns to offer.
        continue;
      }
    }
    return all;
  }

  static std::vector<std::string> paths(std::string_view start) {
    const std::string folder(start.substr(0, start.rfind('/') + 1));
    const Listing listing = listFolder(folder.empty() ? "." : folder);
    std::vector<std::string> all;
    all.reserve(listing.files.size() + listing.folders.size());
    for (const fs::path& file : listing.files) all.push_back(folder + file.filename().string());
    for (const fs::path& inner : listing.folders)
      all.push_back(folder + inner.filename().string() + '/');
    return all;
  }

  unsigned char complete() {
    // A tab with more behind it has been pasted.
    if (pollfd typed{STDIN_FILENO, POLLIN, 0}; poll(&typed, 1, 0) == 1) {
      el_insertstr(editor_.get(), "\t");
      return CC_REFRESH;
    }
    const LineInfo& line = *el_line(editor_.get());
    const std::string before(line.buffer, line.cursor);
    const bool isInString = std::ranges::count(before, '\'') % 2 == 1;
    const std::string start = before.substr(
        isInString
            ? before.rfind('\'') + 1
            : std::find_if_not(before.rbegin(), before.rend(), isNamePart).base() - before.begin());
    // A name as it is written comes before those in another case.
    std::set<std::string> exact, alike;
    for (const std::string& name :
         isInString ? paths(start) : names({line.buffer, line.lastchar})) {
      if (equalIgnoringCase(name.substr(0, start.size()), start))
        (name.starts_with(start) ? exact : alike).insert(name);
    }
    const std::set<std::string>& found = exact.empty() ? alike : exact;
    if (found.empty() || (start.empty() && !isInString)) return CC_ERROR;
    const std::string& first = *found.begin();
    const std::string common(first.begin(), std::ranges::mismatch(first, *found.rbegin()).in1);
    if (common.size() <= start.size() && found.size() > 1) {
      spl::say('\n' + detail::printable(sql::listOf(std::vector(found.begin(), found.end()))));
      return CC_REDISPLAY;
    }
    el_deletestr(editor_.get(), static_cast<int>(std::ranges::count_if(
                                    start, [](char c) { return (c & 0xC0) != 0x80; })));
    el_insertstr(editor_.get(), common.c_str());
    return CC_REFRESH;
  }

  ScriptRunner& runner_;
  fs::path path_ = historyPath();
  std::unique_ptr<History, void (*)(History*)> history_{history_init(), history_end};
  std::unique_ptr<EditLine, void (*)(EditLine*)> editor_{el_init("weir", stdin, stderr, stderr),
                                                         el_end};
  HistEvent event_{};
  /// The lines of the one that is being typed.
  std::string statement_;
  /// Strings of earlier statements, which may name files.
  std::set<std::string> files_;
  sql::JobTables tables_;
};

}  // namespace

int runShell(ScriptRunner& runner) {
  // The editor reads characters as the locale has them.
  std::setlocale(LC_CTYPE, "");
  // With a handler, Ctrl-C only ends the wait for a line.
  struct sigaction interruption{};
  interruption.sa_handler = [](int /*signal*/) {};
  sigaction(SIGINT, &interruption, nullptr);
  return Shell(runner).run();
}

}  // namespace weir::cli
