#pragma once

#include <optional>

#include "io/csv/layout.h"

namespace weir::csv_text {

/// Takes the header and all above it from `cutter`, and returns the dialect, names and columns.
/// Empty if the file has nothing but blank lines.
std::optional<Layout> readHeader(Cutter& cutter, const Members& members,
                                 const CsvReadOptions& options);

}  // namespace weir::csv_text
