#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "weir/core/error.h"

namespace weir {

/// Why a text could not be read as a value.
struct Problem {
  /// Follows the quoted text in a message: "is not a number".
  std::string reason;
  /// The text has two readings, and `reason` names the option that chooses. The row is not at
  /// fault, and others will be like it, so a reader stops even if it skips bad rows.
  bool ambiguous = false;
  enum class Choice { DecimalMark, DateOrder, EpochUnit, Year };
  /// What that option is.
  Choice choice = Choice::DecimalMark;
};

/// Empty on success.
using Outcome = std::optional<Problem>;

inline DataError errorAt(const std::string& file, std::uint64_t line, const std::string& what) {
  return DataError(file + ":" + std::to_string(line) + ": " + what);
}

inline DataError emptyFileError(const std::string& name) {
  return DataError(name + " is empty: it has not even a header");
}

}  // namespace weir
