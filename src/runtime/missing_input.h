#pragma once

#include <functional>
#include <string>
#include <utility>

#include "weir/core/error.h"

namespace weir::detail {

/// For `ChunkInput::missing`, where the input may be empty only because all of it has been read and
/// taken away. A source resumes if that fits a partition that it has read.
class EmptiedInput : public IoError {
 public:
  EmptiedInput(const IoError& error, std::function<bool(const std::string& name)> test)
      : IoError(error), wouldHave(std::move(test)) {}

  /// Whether a partition of this name would be found, if it were still there.
  std::function<bool(const std::string& name)> wouldHave;
};

}  // namespace weir::detail
