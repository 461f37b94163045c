#include "spl/main/run_graph.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <set>
#include <thread>

#include "spl/main/console.h"
#include "spl/main/supervisor.h"
#include "weir/status/status_server.h"

namespace weir::spl {
namespace {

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

}  // namespace

int runGraph(const std::string& name, const JobOptions& options,
             const std::function<Graph&()>& build) {
  constexpr std::size_t warningsRememberedMax = 100'000;
  std::set<std::string> warned;
  RunOptions run = options.run;
  run.onWarning = [&](const std::string& warning) {
    endIfUnread(warning);
    if (warned.size() == warningsRememberedMax) warned.clear();
    if (warned.insert(warning).second) say("warning: " + warning);
  };
  try {
    Graph& graph = build();
    std::optional<StatusServer> server;
    if (!options.httpAddress.empty()) {
      server.emplace(graph, options.httpAddress, name);
      if (!options.quiet) say("the job's status is at " + server->url());
    }
    const auto [report, signal] = [&] {
      const Watcher watcher(graph, !options.quiet && ProgressLine::possible());
      Report finished = graph.run(run);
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

}  // namespace weir::spl
