#include "spl/main/supervisor.h"

#include <sys/prctl.h>
#include <sys/wait.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <thread>

#include "runtime/node/record.h"
#include "spl/main/console.h"
#include "spl/main/scratch_folder.h"
#include "store/state_folder.h"

namespace weir::spl {
namespace {

using namespace std::chrono_literals;
using Stopwatch = std::chrono::steady_clock;

constexpr int futileRelaunchesMax = 5;
/// `timeout` and others signal both a process and its group, which is one request.
constexpr auto echoTime = 100ms;
/// How long a job may take to stop. A last checkpoint may be large.
constexpr auto grace = 5s, graceWithState = 60s;

/// The tuples that the latest checkpoint accounts for. A job may make cuts and yet get nowhere.
std::int64_t savedProgress(const std::string& directory) {
  using namespace weir::detail;
  std::int64_t tuples = 0;
  try {
    const StateFolder folder(systemFileSystem(), directory);
    const std::vector<std::uint64_t> numbers = folder.checkpointsIn(folder.list());
    if (numbers.empty()) return 0;
    for (const Manifest::Operator& op : folder.readManifest(numbers.front()).operators) {
      if (op.parts.empty() || op.parts.front().isBlob()) continue;
      const auto record = Checkpoint(op.parts.front().bytes).take<NodeRecord>();
      for (const PortRecord& port : record.inputs) tuples += port.tuples;
      for (const PortRecord& port : record.outputs) tuples += port.tuples;
    }
  } catch (const Error&) {
    // The job meets the same, and reports it.
    return 0;
  }
  return tuples;
}

/// The job of a supervisor that has just been killed holds its lock until its memory is freed.
void awaitRelease(const std::string& directory) {
  FileSystem& files = systemFileSystem();
  if (files.status(directory).kind != FileStatus::Kind::Directory) return;
  for (int attempt = 0; attempt < 200 && !files.tryLock(directory); ++attempt) {
    std::this_thread::sleep_for(10ms);
  }
}

/// Whether someone meant the job to end, as opposed to its failing or running out of memory.
bool isDeliberate(int signal) { return signal == SIGPIPE || signal == SIGQUIT; }

class Supervisor {
 public:
  Supervisor(JobOptions options, bool recovers, const Launch& launch)
      : options_(std::move(options)), launch_(launch) {
    std::string& state = options_.run.stateDirectory;
    if (!state.empty()) {
      grace_ = graceWithState;
      awaitRelease(state);
    } else if (recovers) {
      state = scratch_.emplace(temporaryFolder() + "/weir-state-").path();
      options_.run.stateIsTemporary = true;
    }
    if (options_.killAfter) deadline_ = Stopwatch::now() + *options_.killAfter;
    std::signal(SIGCHLD, SIG_DFL);
    sigaddset(&awaited_, SIGCHLD);
    sigprocmask(SIG_BLOCK, &awaited_, nullptr);
  }

  /// The exit status, or the negated signal that this process should die of.
  int run() {
    const std::string& state = options_.run.stateDirectory;
    std::int64_t progress = state.empty() ? 0 : savedProgress(state);
    for (int relaunches = 0, futile = 0;; ++relaunches) {
      const int status = await(start(relaunches));
      if (WIFEXITED(status)) return WEXITSTATUS(status);
      if (!options_.quiet) ProgressLine::withdraw();
      const int signal = WTERMSIG(status);
      if (isDeliberate(signal)) return -signal;
      if (ended_) return fail("the job was ended before it had stopped, so output may be missing");
      const std::string crash = std::string("the job crashed (") + strsignal(signal) + ")";
      if (state.empty() || stopAsked_) return fail(crash);

      if (const std::int64_t now = savedProgress(state); now != progress) {
        progress = now;
        futile = 0;
        options_.run.fresh = false;
      }
      if (futile++ == futileRelaunchesMax) {
        return fail(crash + ", and " + std::to_string(futileRelaunchesMax) +
                    " relaunches have got it no further");
      }
      say("warning: " + crash + ", and is relaunched from its last checkpoint");
    }
  }

  bool wasStopped() const { return stopAsked_.has_value(); }

 private:
  static int fail(const std::string& message) {
    say("error: " + message);
    return 1;
  }

  pid_t start(std::uint32_t relaunches) const {
    const pid_t self = getpid(), child = fork();
    if (child < 0) throw IoError(std::string("cannot start the job: ") + std::strerror(errno));
    if (child > 0) return child;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != self) _exit(1);
    // Nothing may unwind from here, since the objects above are the supervisor's.
    std::exit([&]() noexcept { return launch_(options_, relaunches); }());
  }

  int await(pid_t child) {
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
      const int signal = nextSignal();
      const Stopwatch::time_point now = Stopwatch::now();
      const bool signalled = signal > 0 && signal != SIGCHLD;
      if (!signalled && now < deadline_) continue;
      if (!stopAsked_) {
        stopAsked_ = now;
        deadline_ = now + grace_;
        signalled ? kill(child, signal) : sigqueue(child, SIGTERM, {});
      } else if (now - *stopAsked_ > echoTime) {
        ended_ = true;
        kill(child, SIGKILL);
        return awaitChild(child);
      }
    }
    return status;
  }

  /// Negative if the deadline came first.
  int nextSignal() const {
    const Duration left = std::clamp<Duration>(deadline_ - Stopwatch::now(), 0s, 24h);
    const timespec timeout{left / 1s, (left % 1s).count()};
    return sigtimedwait(&awaited_, nullptr, &timeout);
  }

  JobOptions options_;
  const Launch& launch_;
  std::optional<ScratchFolder> scratch_;
  sigset_t awaited_ = stopSignals();
  Duration grace_ = grace;
  /// When to ask the job to stop, or once it has been asked, to end it.
  Stopwatch::time_point deadline_ = Stopwatch::time_point::max();
  std::optional<Stopwatch::time_point> stopAsked_;
  bool ended_ = false;
};

}  // namespace

sigset_t stopSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  // A signal that is blocked arrives even if it is ignored, which would defeat `nohup`.
  struct sigaction hangUp{};
  sigaction(SIGHUP, nullptr, &hangUp);
  if (hangUp.sa_handler != SIG_IGN) sigaddset(&signals, SIGHUP);
  return signals;
}

bool saysTimeIsUp(const siginfo_t& info) {
  return info.si_code == SI_QUEUE && info.si_pid == getppid();
}

int supervise(JobOptions options, bool recovers, const Launch& launch, bool* wasStopped) {
  const int outcome = [&] {
    Supervisor supervisor(std::move(options), recovers, launch);
    const int own = supervisor.run();
    if (wasStopped != nullptr) *wasStopped = supervisor.wasStopped();
    return own;
  }();
  if (outcome >= 0) return outcome;
  std::raise(-outcome);
  return 1;
}

}  // namespace weir::spl
