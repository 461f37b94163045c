#pragma once

// A reader looks over the top of a file before it reads it, so that a value with two readings is
// settled by one further down.

#include <cstddef>

#include "io/text/ledger.h"

namespace weir {

/// Of live input it sees the first record alone.
inline constexpr std::size_t surveyBytes = std::size_t{64} << 10;

/// Whether a value with two readings might still stop a column of `schema`.
bool isOpen(const ColumnReading& reading, const Schema& schema);

/// For a column of numbers that shows no notation: that of the others, if they agree.
Notation sharedNotation(const ColumnStates& columns, bool hasSemicolons);

}  // namespace weir
