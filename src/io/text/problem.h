#pragma once

#include <optional>
#include <string>

namespace weir {

/// Why a text could not be read as a value.
struct Problem {
  /// Follows the quoted text in a message: "is not a number".
  std::string reason;
  /// The text has two readings, and `reason` names the option that chooses. The row is not at
  /// fault, and others will be like it, so a reader stops even if it skips bad rows.
  bool ambiguous = false;
};

/// Empty on success.
using Outcome = std::optional<Problem>;

}  // namespace weir
