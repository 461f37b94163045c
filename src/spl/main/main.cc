#include <sys/prctl.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>

#include "spl/main/console.h"
#include "spl/main/options.h"
#include "spl/main/run_graph.h"
#include "spl/main/supervisor.h"
#include "weir/spl/detail/functions/surroundings.h"
#include "weir/spl/detail/program.h"

namespace weir::spl {
namespace {

namespace fs = std::filesystem;

/// Any value may be a path, and so may any item of a list such as a,b or ["a", "b"].
std::vector<std::string> pathsAmong(const Values& values) {
  std::vector<std::string> paths;
  for (const auto& [name, value] : values) {
    if (!value.empty()) paths.push_back(value);
    for (const std::string& item : fn::splitListValue(value)) {
      if (!item.empty() && item != value) paths.push_back(item);
    }
  }
  return paths;
}

Settings settingsFor(const Program& program, const JobOptions& options) {
  BoundValues bound = bindValues(program.submissionValues, options.values);
  for (const std::string& warning : bound.warnings) say("warning: " + warning);
  Settings settings{.submissionValues = std::move(bound.values),
                    .applicationDirectory = program.applicationDirectory,
                    .jobName = program.name,
                    .traceLevel = options.traceLevel.value_or(program.traceLevel),
                    .listenAddress = options.listenAddress,
                    .tell = say};
  if (options.logLevel) settings.logLevel = *options.logLevel;

  if (!options.dataDirectory.empty()) {
    settings.dataDirectory = fs::canonical(options.dataDirectory);
    return settings;
  }
  std::error_code ignored;
  const bool isBuiltIn = *program.dataDirectory != '\0';
  const fs::path own =
      isBuiltIn ? program.dataDirectory : fs::path(program.applicationDirectory) / "data";
  const bool exists = fs::is_directory(own, ignored);
  if (isBuiltIn && !exists) {
    throw UsageError("the job was built with the data directory " + own.string() +
                     ", which is no folder: make it, or name another with --data-directory");
  }
  settings.dataDirectory = exists ? own : fs::current_path();
  settings.shellPaths = pathsAmong(options.values);
  return settings;
}

}  // namespace

int main(int argc, char** argv, const Program& program) {
  const std::string command = argc > 0 ? fs::path(argv[0]).filename() : program.name;
  // Otherwise `ps` would show the name of a file in the cache.
  prctl(PR_SET_NAME, command.c_str());
  // A limit on the size of files is then an error that names the file, and no crash.
  std::signal(SIGXFSZ, SIG_IGN);
  const std::vector<std::string> arguments(argv + std::min(argc, 1), argv + argc);
  const auto asksForHelp = [](const std::string& word) { return word == "-h" || word == "--help"; };
  if (std::any_of(arguments.begin(), arguments.end(), asksForHelp)) {
    std::fputs(helpFor(program, command).c_str(), stdout);
    return 0;
  }
  try {
    JobOptions given = parseJobOptions(arguments);
    given.run.inputKind = program.inputKind;
    Settings settings = settingsFor(program, given);
    return supervise(given, program.recovers, [&](const JobOptions& options, std::uint32_t count) {
      settings.relaunchCount = count;
      std::optional<Job> job;
      return runGraph(program.name, options,
                      [&]() -> Graph& { return job.emplace(program, settings).graph(); });
    });
  } catch (...) {
    return reportFailure(std::current_exception());
  }
}

}  // namespace weir::spl
