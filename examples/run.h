#pragma once

// The command line that the examples share.

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <string>

#include "weir/weir.h"

/// Builds a job with `build(job, input, output)`, runs it, and returns the exit status.
template <class Build>
int runExample(int argc, char** argv, Build build) {
  weir::RunOptions options;
  bool valid = argc >= 3 && argc % 2 == 1;
  for (int i = 3; valid && i < argc; i += 2) {
    const std::string flag = argv[i];
    if (flag == "--state") {
      options.stateDirectory = argv[i + 1];
      continue;
    }
    char* end = nullptr;
    const unsigned long number = std::strtoul(argv[i + 1], &end, 10);
    valid = end != argv[i + 1] && *end == '\0';
    if (flag == "--threads") {
      options.threads = number;
    } else if (flag == "--batch-size") {
      options.batchSize = number;
    } else if (flag == "--period-ms") {
      options.period = std::chrono::milliseconds(number);
    } else {
      valid = false;
    }
  }
  if (!valid) {
    std::fprintf(
        stderr,
        "usage: %s INPUT OUTPUT [--threads N] [--batch-size N] [--state DIR] [--period-ms N]\n",
        argv[0]);
    return 2;
  }
  try {
    weir::Job job;
    build(job, argv[1], argv[2]);
    std::fprintf(stderr, "%s\n", job.run(options).summary().c_str());
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return dynamic_cast<const weir::UsageError*>(&error) != nullptr ? 2 : 1;
  }
}
