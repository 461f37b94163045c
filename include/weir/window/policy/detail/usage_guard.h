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

 private:
  [[noreturn]] void refuse(const std::string& reason) const;

  std::string description_;
  Traits traits_;
};

}  // namespace weir::detail::policy
