// The command line of `weir`.

#include <CLI/CLI.hpp>
#include <functional>
#include <iostream>
#include <map>

#include "cli/commands.h"
#include "cli/sql/commands.h"
#include "core/spelling.h"
#include "io/text/ascii.h"
#include "spl/main/console.h"
#include "spl/main/options.h"

namespace weir::cli {
namespace {

using Words = std::vector<std::string>;

/// CLI11 would otherwise let such an option take every word that follows.
CLI::Option* addRepeatable(CLI::App& command, const std::string& names, const std::string& operand,
                           const std::string& help,
                           const std::function<void(const std::string&)>& take) {
  return command.add_option(names, help)->type_name(operand)->take_all()->each(take);
}

CLI::Option* addList(CLI::App& command, const std::string& names, const std::string& operand,
                     const std::string& help, Words& list) {
  return addRepeatable(command, names, operand, help,
                       [&list](const std::string& word) { list.push_back(word); });
}

template <class Value>
void addChoice(CLI::App& command, const std::string& name, const std::string& help, Value& value,
               const std::map<std::string, Value>& choices) {
  Words words;
  for (const auto& choice : choices) words.push_back(choice.first);
  command
      .add_option_function<std::string>(
          name, [&value, choices](const std::string& word) { value = choices.at(word); }, help)
      ->type_name("")
      ->check(CLI::IsMember(words));
}

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "weir " WEIR_VERSION);
    app_.require_subcommand(0, 1);
    app_.get_formatter()->column_width(32);
    addSql();
    addRun();
    addCheck();
    addBuild();
    addGraph();
    addNew();
    addState();
    addFlink();
    app_.footer(
        "To get started:\n"
        "  weir sql \"SELECT * FROM 'trades.csv' LIMIT 10\"\n"
        "  weir new trades.csv > job.spl\n"
        "  weir run job.spl\n\n"
        "`weir SUBCOMMAND --help` says more. The exit status is 0 for success, 1 if the job or "
        "its\n"
        "data failed, and 2 if the command or the program is wrong.");
  }

  int execute(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::Success& request) {
      return app_.exit(request);
    } catch (const CLI::ParseError& error) {
      throw UsageError(explain(error));
    }
    if (!app_.get_subcommands().empty()) return actions_.at(app_.get_subcommands().front())();
    std::cerr << app_.help();
    return 2;
  }

 private:
  CLI::App& addCommand(const std::string& name, const std::string& help, const std::string& footer,
                       std::function<int()> action) {
    CLI::App* command = app_.add_subcommand(name, help)->footer(footer);
    actions_[command] = std::move(action);
    return *command;
  }

  void addApplication(CLI::App& command) {
    command
        .add_option("JOB", job_.words,
                    "An .sql or .spl file, or an application's folder (.), and any NAME=VALUE")
        ->type_name("");
    command
        .add_option("-M,--main-composite", job_.application.main,
                    "As ns::Main, if there are several")
        ->type_name("NAME");
    addList(command, "-t,--spl-path", "DIR", "A toolkit or folder of toolkits; may be repeated",
            job_.application.toolkitPaths);
  }

  void addJobFlag(CLI::App& command, const spl::JobFlag& flag) {
    const std::string name = "--" + std::string(flag.name), help(flag.help);
    const bool hasLetter = !flag.letter.empty() && flag.letter != "t";
    const std::string names = hasLetter ? "-" + std::string(flag.letter) + "," + name : name;
    if (flag.operand.empty()) {
      command.add_flag_callback(names, [this, name] { job_.jobFlags.push_back(name); }, help);
      return;
    }
    addRepeatable(
        command, names, std::string(flag.operand), help,
        [this, name](const std::string& word) { job_.jobFlags.push_back(name + "=" + word); });
  }

  void addCompilerOptions(CLI::App& command) {
    const std::string group = "The C++ compiler";
    BuildOptions& build = job_.build;
    command
        .add_option("-j,--num-make-threads", build.processes,
                    "How many to run at once (one a core)")
        ->type_name("N")
        ->group(group);
    addList(command, "-x,--cxx-flags", "FLAGS", "More flags to compile with", build.compilerFlags)
        ->group(group);
    addList(command, "-w,--ld-flags", "FLAGS", "More flags to link with", build.linkerFlags)
        ->group(group);
    command
        .add_flag_callback(
            "-g,--debug", [&build] { build.compilerFlags.emplace_back("-g"); },
            "Keep debugging information")
        ->group(group);
    command.add_flag("-v,--verbose-mode", build.verbose, "Show its commands and output")
        ->group(group);
    // These ask `sc` for what Weir always does.
    for (const char* names :
         {"-a,--optimized-code-generation", "-T,--standalone-application", "-s,--static-link",
          "--no-toolkit-indexing", "--no-mixed-mode-preprocessing", "-z,--code-beautification"}) {
      command.add_flag(names)->group("");
    }
  }

  void addMode(CLI::App& command) {
    addChoice(command, "--mode", "How SQL treats its inputs (automatic)", job_.sql.mode,
              {{"automatic", sql::Mode::Automatic},
               {"streaming", sql::Mode::Streaming},
               {"flink", sql::Mode::Flink}});
  }

  void addSqlOptions(CLI::App& command) {
    addMode(command);
    addChoice(command, "--format", "Of a query's result (a table on a terminal, else csv)",
              job_.sql.format,
              {{"table", "table"}, {"csv", "csv"}, {"json", "json"}, {"none", "none"}});
    command
        .add_option("-o,--output", job_.sql.output, "Where a query's result goes (standard output)")
        ->type_name("FILE");
  }

  void addSql() {
    CLI::App& command = addCommand(
        "sql", "Run a query, or with none a shell",
        "Examples:\n"
        "  weir sql \"SELECT carrier, AVG(dep_delay) FROM 'flights.csv.gz' GROUP BY carrier\"\n"
        "  weir sql 'SELECT * FROM ${in} WHERE price > ${least}' in=trades.csv least=100\n\n"
        "With no query and no terminal, it reads a script from standard input.",
        [this] { return runSql(job_); });
    command.add_option("QUERY", job_.words, "One or more statements, and any NAME=VALUE")
        ->type_name("");
    addSqlOptions(command);
    for (const spl::JobFlag& flag : spl::jobFlags()) {
      // Those with a letter are IBM's, and SQL has a use for only these two.
      if ((flag.letter.empty() && flag.name != "listen") || flag.letter == "k" ||
          flag.letter == "q")
        addJobFlag(command, flag);
    }
  }

  void addRun() {
    CLI::App& command = addCommand(
        "run", "Run a SQL script, or compile an SPL job and run it",
        "Examples:\n"
        "  weir run job.sql --state state --http 8080\n"
        "  weir run job.spl in=trades.csv out=bars.csv --state state\n"
        "  weir run -M sample::Main -t ../toolkits\n\n"
        "A path in a value means what it does in the shell, and - is standard input or output.\n"
        "The program's own relative paths lead to the application's data folder, if it has one.\n"
        "Ctrl-C stops the job, with --state at a checkpoint. A second Ctrl-C ends it at once.",
        [this] { return run(job_); });
    addApplication(command);
    addSqlOptions(command);
    for (const spl::JobFlag& flag : spl::jobFlags()) addJobFlag(command, flag);
    addCompilerOptions(command);
  }

  void addCheck() {
    CLI::App& command = addCommand("check", "Report a program's errors, without compiling any C++",
                                   "It checks a script, or a main composite and all that it uses. "
                                   "It prints nothing if they are right.",
                                   [this] { return check(job_); });
    addApplication(command);
    addMode(command);
  }

  void addBuild() {
    CLI::App& command = addCommand(
        "build", "Make an executable of a job, which runs without Weir",
        "Example:\n"
        "  weir build job.spl -o bars && ./bars in=trades.csv --threads 2\n\n"
        "Values given here are for getCompileTimeValue. The executable takes the options of run.",
        [this] { return build(job_, destination_); });
    addApplication(command);
    CLI::Option* file = command
                            .add_option("-o,--output", destination_.file,
                                        "The executable (the main composite's name)")
                            ->type_name("FILE");
    command
        .add_option("--output-directory", destination_.folder,
                    "Make DIR/bin/standalone, as sc does")
        ->type_name("DIR")
        ->excludes(file);
    command
        .add_option("--data-directory", destination_.dataDirectory,
                    "Stands in for the application's data folder")
        ->type_name("DIR");
    command.add_flag("-C,--clean-and-suppress", destination_.clean,
                     "Remove the executable instead");
    addCompilerOptions(command);
    for (const char* names : {"-c,--clean", "-k,--prefer-facade-tuples"}) {
      command.add_flag(names)->group("");
    }
  }

  void addGraph() {
    CLI::App& command = addCommand("graph", "Print a job's graph, with its regions and punctuation",
                                   "Example:\n  weir graph job.spl | dot -Tsvg > job.svg",
                                   [this] { return graph(job_, format_); });
    addApplication(command);
    addMode(command);
    addChoice(command, "--format", "The language (dot)", format_,
              {{"dot", DrawingFormat::Dot}, {"mermaid", DrawingFormat::Mermaid}});
  }

  void addNew() {
    CLI::App& command = addCommand("new", "Print a working job for a file of CSV or JSON, or a log",
                                   "Examples:\n"
                                   "  weir new trades.csv > job.spl && weir run job.spl\n"
                                   "  weir new --sql trades.csv > job.sql && weir run job.sql",
                                   [this] { return newJob(path_, sample_, inSql_); });
    command.add_option("DATA", path_, "The file, which may be compressed")
        ->type_name("")
        ->required();
    command.add_flag("--sql", inSql_, "Print it in SQL, not in SPL");
    command.add_option("--time", sample_.eventTime, "The column with each row's time (detected)")
        ->type_name("COLUMN");
    addChoice(command, "--header", "Whether a line names the columns (detected)", sample_.header,
              {{"yes", true}, {"no", false}});
    addChoice(command, "--date-order", "How to read 03/04/2024", sample_.time.dateOrder,
              {{"dayFirst", DateOrder::DayFirst},
               {"monthFirst", DateOrder::MonthFirst},
               {"yearFirst", DateOrder::YearFirst}});
    addChoice(command, "--epoch-unit", "What a time that is a number counts",
              sample_.time.epochUnit,
              {{"seconds", EpochUnit::Seconds},
               {"milliseconds", EpochUnit::Milliseconds},
               {"microseconds", EpochUnit::Microseconds},
               {"nanoseconds", EpochUnit::Nanoseconds}});
    command.add_option("--time-format", sample_.time.format, "How times are spelled, as %d/%m/%Y")
        ->type_name("PATTERN")
        ->excludes("--date-order", "--epoch-unit");
    command.add_option("--time-zone", sample_.time.zone, "The zone of times that name none (UTC)")
        ->type_name("ZONE");
    command.add_option("--year", sample_.time.year, "The first year of times that name none")
        ->type_name("YEAR");
    addChoice(command, "--decimal-mark", "How to read 1,234", sample_.decimalMark,
              {{"point", DecimalMark::Point}, {"comma", DecimalMark::Comma}});
    command
        .add_option_function<std::vector<std::string>>(
            "--type", [this](const auto& all) { sample_.types = columnTypesOf(all); },
            "A column's type: rstring, boolean, int64, float64 or timestamp, or SQL's")
        ->type_name("COLUMN=TYPE")
        ->allow_extra_args(false);
    command
        .add_option("--encoding", sample_.encoding.name, "A name that iconv -l lists (detected)")
        ->type_name("NAME");
    command.add_option("--rows", sample_.rows, "The keys that lead to JSON's rows (detected)")
        ->type_name("PATH");
    command
        .add_option("--pattern", sample_.pattern,
                    "For a log: a regular expression with named groups")
        ->type_name("REGEX")
        ->excludes("--rows", "--header");
  }

  void addState() {
    CLI::App& command = addCommand(
        "state", "List and verify the checkpoints in a state directory, or print what they hold",
        "Examples:\n"
        "  weir state state\n"
        "  weir state state --dump Totals\n\n"
        "It only reads, so the job may be running. The status is 1 if a file is damaged.",
        [this] { return dumped_ ? dump(path_, *dumped_) : state(path_); });
    command.add_option("DIR", path_, "What the job was given as --state")
        ->type_name("")
        ->required();
    command.add_option("--dump", dumped_, "Print this operator's keys and values as JSON Lines")
        ->type_name("OPERATOR");
  }

  void addFlink() {
    CLI::App& command = addCommand(
        "flink", "Make a jar of a job, which runs on an Apache Flink cluster",
        "Example:\n"
        "  weir flink job.spl -o job.jar && flink run -p 4 job.jar in=/data/trades.csv\n\n"
        "Values given here are for getCompileTimeValue, and are the defaults of the others.",
        [this] { return flink(job_, path_); });
    addApplication(command);
    command.add_option("-o,--output", path_, "The jar (the main composite's name)")
        ->type_name("FILE");
    addCompilerOptions(command);
  }

  std::string explain(const CLI::ParseError& error) const {
    const bool inCommand = !app_.get_subcommands().empty();
    const CLI::App& command = inCommand ? *app_.get_subcommands().front() : app_;
    const std::string help = "see weir " + (inCommand ? command.get_name() + " " : "") + "--help";
    const Words unknown = command.remaining();
    if (unknown.empty()) return error.what() + ("; " + help);

    const std::string word = unknown.front().substr(0, unknown.front().find('='));
    Words known;
    for (const CLI::App* inner : command.get_subcommands({})) known.push_back(inner->get_name());
    for (const CLI::Option* option : command.get_options()) known.push_back(option->get_name());
    const std::string* nearest = detail::nearestName(word, known);
    const std::string fix = nearest != nullptr ? "did you mean " + *nearest + "?"
                            : !inCommand && (word.ends_with(".spl") || word.ends_with(".sql"))
                                ? "did you mean weir run " + word + "?"
                                : help;
    const char* kind = word.starts_with('-') ? "there is no option "
                       : inCommand           ? "there is no use for "
                                             : "there is no command ";
    return kind + excerpt(word) + "; " + fix;
  }

  CLI::App app_{"Weir runs stream processing jobs that are written in SQL or SPL.", "weir"};
  std::map<const CLI::App*, std::function<int()>> actions_;
  JobRequest job_;
  Destination destination_;
  DrawingFormat format_ = DrawingFormat::Dot;
  guess::SampleOptions sample_;
  bool inSql_ = false;
  std::string path_;
  std::optional<std::string> dumped_;
};

}  // namespace
}  // namespace weir::cli

int main(int argc, char** argv) {
  try {
    return weir::cli::CommandLine().execute(argc, argv);
  } catch (...) {
    return weir::cli::reportFailure(std::current_exception());
  }
}
