#include <poll.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <set>
#include <thread>

#include "spl/main/console.h"
#include "spl/main/options.h"
#include "spl/main/supervisor.h"
#include "weir/spl/detail/functions/surroundings.h"
#include "weir/spl/detail/program.h"
#include "weir/status/status_server.h"

namespace weir::spl {
namespace {

namespace fs = std::filesystem;

/// A thread that stops the job at a signal, and shows its progress.
class Watcher {
 public:
  Watcher(Graph& graph, bool showsProgress)
      : thread_([this, &graph, showsProgress] { watch(graph, showsProgress); }) {}
  Watcher(const Watcher&) = delete;
  Watcher& operator=(const Watcher&) = delete;

  ~Watcher() {
    done_ = true;
    pthread_kill(thread_.native_handle(), SIGINT);
    thread_.join();
  }

  /// The signal that has cancelled the job, or 0.
  int signal() const { return signal_; }

 private:
  void watch(Graph& graph, bool showsProgress) {
    const sigset_t signals = stopSignals();
    const timespec interval{.tv_nsec = 250'000'000};
    ProgressLine progress;
    for (bool stopped = false;;) {
      siginfo_t info{};
      const int signal = sigtimedwait(&signals, &info, showsProgress ? &interval : nullptr);
      if (done_) return;
      if (signal > 0 && !std::exchange(stopped, true)) {
        if (!saysTimeIsUp(info)) signal_ = signal;
        signal_ != 0 ? graph.cancel() : graph.stop();
      }
      if (signal < 0 && showsProgress) progress.show(graph.progress());
    }
  }

  std::atomic<bool> done_ = false;
  std::atomic<int> signal_ = 0;
  std::thread thread_;
};

/// If `message` comes of the reader of standard output having gone, as `head` does, the process
/// ends in silence, like any filter.
void endIfUnread(const std::string& message) {
  pollfd output{STDOUT_FILENO, 0, 0};
  if (message.find(std::strerror(EPIPE)) == std::string::npos || poll(&output, 1, 0) != 1) return;
  std::raise(SIGPIPE);
}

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

int runOnce(const Program& program, const Settings& settings, const JobOptions& options) {
  constexpr std::size_t warningsRememberedMax = 100'000;
  std::set<std::string> warned;
  RunOptions run = options.run;
  run.inputKind = program.inputKind;
  run.onWarning = [&](const std::string& warning) {
    endIfUnread(warning);
    if (warned.size() == warningsRememberedMax) warned.clear();
    if (warned.insert(warning).second) say("warning: " + warning);
  };
  try {
    Job job(program, settings);
    std::optional<StatusServer> server;
    if (!options.httpAddress.empty()) {
      server.emplace(job.graph(), options.httpAddress, program.name);
      if (!options.quiet) say("the job's status is at " + server->url());
    }
    const auto [report, signal] = [&] {
      const Watcher watcher(job.graph(), !options.quiet && ProgressLine::possible());
      Report finished = job.graph().run(run);
      return std::pair(std::move(finished), watcher.signal());
    }();
    std::for_each(report.warnings.begin(), report.warnings.end(), run.onWarning);
    if (!options.quiet) say(summaryOf(report));
    if (!report.cutShort) return 0;
    say(std::string("error: a signal (") + strsignal(signal) +
        ") stopped the job before the end of its input");
    return 128 + signal;
  } catch (...) {
    endIfUnread(weir::detail::messageOf(std::current_exception()));
    return reportFailure(std::current_exception());
  }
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
    const JobOptions given = parseJobOptions(arguments);
    Settings settings = settingsFor(program, given);
    return supervise(given, program.recovers, [&](const JobOptions& options, std::uint32_t count) {
      settings.relaunchCount = count;
      return runOnce(program, settings, options);
    });
  } catch (...) {
    return reportFailure(std::current_exception());
  }
}

}  // namespace weir::spl
