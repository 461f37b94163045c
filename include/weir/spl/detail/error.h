#pragma once

#include <string>

#include "weir/core/error.h"

namespace weir::spl {

/// What an SPL program did wrong as it ran: a bad index, a failed cast. No replay cures it.
class RuntimeError : public DataError {
 public:
  explicit RuntimeError(const std::string& message, bool located = false)
      : DataError(message), located_(located) {}

  /// Whether the message starts with a file and line.
  bool located() const { return located_; }

 private:
  bool located_;
};

/// In a handler: throws the exception again, with the place added if it is a `RuntimeError` that
/// has none.
[[noreturn]] void rethrowAt(const char* place);

}  // namespace weir::spl
