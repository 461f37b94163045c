#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "io/guess/sample.h"

namespace weir::guess {

/// `text` is the start of a file, or if `whole` all of it. Without `rowsPath`, the rows of a file
/// that is one object are those of its longest array.
Sample sampleJson(std::string_view text, bool whole, const std::optional<std::string>& rowsPath);

}  // namespace weir::guess
