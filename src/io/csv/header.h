#pragma once

#include <optional>
#include <string_view>

#include "io/csv/layout.h"

namespace weir::csv_text {

/// Whether it reads as a value of some other type than text, as no column's name would.
bool isNumberOrTime(std::string_view text);

/// Takes the header and all above it from `cutter`, and returns the dialect, names and columns.
/// Empty if the file has nothing but blank lines.
std::optional<Layout> readHeader(Cutter& cutter, const Members& members,
                                 const CsvReadOptions& options);

}  // namespace weir::csv_text
