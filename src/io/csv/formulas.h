#pragma once

// Text that a spreadsheet would run, and the apostrophe that keeps it text.

#include <string_view>

namespace weir::csv_text {

/// Whether it starts like a formula, as -5 and @name do too.
bool startsLikeFormula(std::string_view text);

/// Whether it is a formula that could do more than arithmetic, behind any apostrophes. Text that
/// has such apostrophes gets one more, so a reader can take the first off any for which this holds.
bool needsGuard(std::string_view text);

}  // namespace weir::csv_text
