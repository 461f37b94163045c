#pragma once

// What a job tells its user, all on standard error.

#include <chrono>
#include <cstdint>
#include <exception>
#include <string>

#include "weir/runtime/report.h"

namespace weir::spl {

/// Writes a line, in one piece.
void say(const std::string& text);

/// Says what went wrong, and returns the exit status for it.
int reportFailure(const std::exception_ptr& failure);

/// The counts, and a line for each operator that has metrics of its own.
std::string summaryOf(Report report);

/// Keeps the terminal's last row for itself, so that what the job prints scrolls by above it.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  /// Whether standard error is a terminal that can show it.
  static bool possible();

  /// Gives the row back, as for a process that died while it showed one.
  static void withdraw();

  /// The first call only starts to measure the rate.
  void show(const Report& report);

 private:
  void release();

  std::chrono::steady_clock::time_point lastTime_;
  std::int64_t lastRows_ = -1;
  /// Of the terminal, when the row was taken. 0 if it is not.
  unsigned height_ = 0;
};

}  // namespace weir::spl
