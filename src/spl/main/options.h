#pragma once

// The command line of a job. `weir run` takes the same, and checks it before it compiles.

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "spl/submission_values.h"

namespace weir::spl {

struct JobOptions {
  RunOptions run;
  std::string dataDirectory, httpAddress, listenAddress;
  std::optional<Duration> killAfter;
  std::optional<Level> logLevel, traceLevel;
  bool quiet = false;
  /// By the names that the user gave.
  Values values;
};

struct JobFlag {
  /// Without dashes. `letter` is empty if there is no short form.
  std::string_view letter, name;
  /// What the help calls its value. Empty if it takes none.
  std::string_view operand;
  std::string_view help;
  /// Throws `UsageError` with what the value must be.
  void (*apply)(JobOptions& options, const std::string& value);
};

std::span<const JobFlag> jobFlags();

/// Throws `UsageError`.
JobOptions parseJobOptions(std::span<const std::string> arguments);

/// Whether it has the form "name=value".
bool isValue(std::string_view argument);

/// A word from "off" to "trace", or IBM's number for a trace level.
std::optional<Level> levelNamed(std::string_view text);

std::string helpFor(const Program& program, const std::string& command);

}  // namespace weir::spl
