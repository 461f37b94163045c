#pragma once

// What a compiled job hands to its `main`.

#include <cstddef>
#include <memory>
#include <span>

#include "weir/runtime/graph.h"
#include "weir/spl/detail/context.h"

namespace weir::spl {

class Plan;

struct SubmissionValue {
  const char* name;
  bool required;
};

struct Program {
  const char* name;
  const char* applicationDirectory;
  /// Those whose names are known at compile time.
  std::span<const SubmissionValue> submissionValues;
  /// It declares a consistent region or a periodic checkpoint.
  bool recovers;
  Level traceLevel;
  void (*describe)(Plan& plan);
  /// Absolute, if it is not empty. It stands in for the application's folder "data".
  const char* dataDirectory = "";
  /// For `RunOptions`.
  InputKind inputKind = InputKind::Stored;
};

/// A program's graph, and the logic of its operators.
class Job {
 public:
  /// Throws `OperatorError` if an operator cannot be built. Both arguments must outlive the job.
  Job(const Program& program, const Settings& settings);
  ~Job();

  Graph& graph();

 private:
  std::unique_ptr<Plan> plan_;
};

/// Reads the command line, runs the job and returns the exit status.
int main(int argc, char** argv, const Program& program);

}  // namespace weir::spl
