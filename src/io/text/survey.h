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

/// For a column of numbers that shows no notation: that of the others, if they agree with each
/// other and with the separator. Alone they do not suffice, as 1,2 may be a list and 1.2 a version.
Notation sharedNotation(const ColumnStates& columns, bool hasSemicolons);

/// Whether `text` has two readings, and `notation` chooses the one that is a thousand times more.
bool groupsThousands(std::string_view text, Notation notation);

}  // namespace weir
