#pragma once

#include <string_view>

namespace weir::detail {

/// Why a file whose first line is `line` holds JSON but not JSON Lines, with the remedy; empty if
/// the line shows no such thing. Skipping bad rows would lose most of such a file.
/// `line` has no blanks around it; unless `whole`, it is only the start of the line.
std::string_view wrongLayout(std::string_view line, bool whole);

}  // namespace weir::detail
