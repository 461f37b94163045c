#pragma once

// A job's status as text.

#include <cstddef>
#include <optional>
#include <string>

#include "weir/runtime/status.h"

namespace weir::status {

/// A watermark as people read it: the time before which all has come. Empty before the first, and
/// at the end.
std::optional<Timestamp> shownTime(std::optional<Timestamp> watermark);

double secondsOf(Duration duration);

/// Why the windows of an operator that has some have not fired.
std::string explainWindows(const JobStatus& job, std::size_t index);

/// What the operator is waiting for, if anything: the outside, or the turn of its tuples.
std::string explainWait(const JobStatus& job, std::size_t index);

/// A line for each thing that is wrong.
std::string faultsOf(const JobStatus& job);

std::string prometheusText(const JobStatus& job);
std::string jsonText(const JobStatus& job, const std::string& jobName);

/// page.html, with its style and script.
extern const char* const page;

}  // namespace weir::status
