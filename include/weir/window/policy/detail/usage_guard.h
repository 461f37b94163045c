#pragma once

#include <optional>
#include <string>

#include "weir/core/time.h"

namespace weir::detail::policy {

/// Refuses what a `PolicyWindow` cannot be asked, with a `UsageError`, before anything changes.
class UsageGuard {
 public:
  struct Traits {
    bool tumbles = false;
    bool hasPanes = false;
    bool takesPunctuation = false;
    bool usesClock = false;
  };

  UsageGuard(std::string description, Traits traits, bool evictsPartitions);

  const std::string& description() const { return description_; }

  void checkInsert(std::optional<Timestamp> eventTime, Timestamp now) const;
  void checkPunctuation() const;
  void checkLookup() const;
  void checkSummarizer(bool empty) const;
  static void checkVacant(bool taken, const char* event);

  /// Not from within a listener, nor after one has thrown.
  void checkIdle() const;

  /// Not from within a listener.
  void checkResettable() const;
  void noteReset() { status_ = Status::Idle; }

  /// Runs a step that calls listeners. If one throws, the step is half done, so nothing but a reset
  /// is safe afterwards.
  void change(const auto& step) {
    checkIdle();
    status_ = Status::Busy;
    try {
      step();
    } catch (...) {
      status_ = Status::Failed;
      throw;
    }
    status_ = Status::Idle;
  }

 private:
  enum class Status { Idle, Busy, Failed };

  [[noreturn]] void refuse(const std::string& reason) const;

  std::string description_;
  Traits traits_;
  Status status_ = Status::Idle;
};

}  // namespace weir::detail::policy
