#pragma once

// Numbers as accounts write them: $4.50, -$1,200.00, ($3.25), 12,50 € and 3,00-.

#include <string>
#include <string_view>

#include "io/text/column_reading.h"
#include "io/text/problem.h"

namespace weir {

/// As `readNumber`, but the number may have a currency, and its minus may follow it or be a pair
/// of parentheses. A column has one currency.
Outcome readAmount(std::string_view text, ColumnReading& reading, std::string& plain);

}  // namespace weir
