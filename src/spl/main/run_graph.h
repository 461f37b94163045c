#pragma once

#include <functional>
#include <string>

#include "spl/main/options.h"

namespace weir::spl {

/// Runs the graph that `build` gives, with the job's status, progress, warnings and summary, and
/// stops it at a signal. Returns the exit status.
int runGraph(const std::string& name, const JobOptions& options,
             const std::function<Graph&()>& build);

}  // namespace weir::spl
