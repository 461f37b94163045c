#pragma once

#include <csignal>
#include <cstdint>
#include <functional>

#include "spl/main/options.h"

namespace weir::spl {

/// SIGINT, SIGTERM, and SIGHUP unless it is ignored.
sigset_t stopSignals();

/// Whether such a signal stands for `--kill-after`, and so for a stop that the command asked for.
bool saysTimeIsUp(const siginfo_t& info);

/// Runs the job once, with the stop signals blocked, and returns its exit status.
using Launch = std::function<int(const JobOptions& options, std::uint32_t relaunchCount)>;

/// Calls `launch` in a child process, which cannot outlive this one, and again after a crash if the
/// job `recovers` or has a state directory. It passes stop signals on, and ends a job that does not
/// heed them. Returns the exit status. The process must have one thread. `wasStopped` is told
/// whether a signal or `--kill-after` has asked the job to stop.
int supervise(JobOptions options, bool recovers, const Launch& launch, bool* wasStopped = nullptr);

}  // namespace weir::spl
