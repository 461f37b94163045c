#pragma once

#include "fuzz/fuzzer.h"

namespace weir::test {

/// Damages one part of what a job's sources, operators and sinks have saved, gives it a good
/// checksum, and resumes the job.
Trial savedJob();

}  // namespace weir::test
