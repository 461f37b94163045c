#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "sql/values/row_layout.h"
#include "weir/io/detail/file_input.h"

namespace weir::sql {

/// The cells that all the rows of a file share, and their values.
using FileCells = std::vector<std::pair<std::size_t, Value>>;

/// Reads as `format` does, sets the cells that `cellsFor` gives for a file's path, and has errors
/// name the options of SQL. `rows` must outlive it.
ReadFormat withFileCells(ReadFormat format, const RowLayout& rows,
                         std::function<FileCells(const std::string& path)> cellsFor);

}  // namespace weir::sql
