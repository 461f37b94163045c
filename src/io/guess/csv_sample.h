#pragma once

#include "io/csv/cutter.h"
#include "io/guess/sample.h"

namespace weir::guess {

/// The reader finds a header by the names that it wants. With none to go by, this goes by shape.
Sample sampleCsv(csv_text::Cutter& cutter, const SampleOptions& options);

}  // namespace weir::guess
