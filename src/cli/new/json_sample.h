#pragma once

#include "cli/new/sample.h"
#include "io/csv/cutter.h"

namespace weir::cli {

/// Each path to a scalar or an array is a column.
Sample sampleJson(csv_text::Cutter& lines);

}  // namespace weir::cli
