#pragma once

#include "cli/new/sample.h"
#include "io/csv/cutter.h"

namespace weir::cli {

/// The reader finds a header by the names that it wants. With none to go by, this goes by shape.
Sample sampleCsv(csv_text::Cutter& cutter, std::optional<bool> hasHeader);

}  // namespace weir::cli
