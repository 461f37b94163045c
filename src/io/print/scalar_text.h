#pragma once

#include <string>

#include "weir/io/schema.h"

namespace weir::detail {

/// Appends the text of a value. It needs no escaping in any format.
using ScalarPrinter = void (*)(const void* value, std::string& text);

/// The printer of a boolean, number, time or line number; null for another kind. A float gets the
/// fewest digits that read back as the same value, or is NaN, Infinity or -Infinity.
ScalarPrinter scalarPrinter(const Schema& schema);

/// Appends an `Enum`'s name, or `Bytes` in hexadecimal.
void appendWord(const Schema& schema, const void* value, std::string& text);

}  // namespace weir::detail
