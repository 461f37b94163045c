#pragma once

#include <string>

#include "weir/io/schema.h"

namespace weir::detail {

/// Appends the text of a value. It needs no escaping in any format.
using ScalarPrinter = decltype(Schema::print);

/// The printer of a boolean, number, time or line number; null for another kind. A float gets the
/// fewest digits that read back as the same value, or is NaN, Infinity or -Infinity.
ScalarPrinter scalarPrinter(const Schema& schema);

/// What that printer appends.
std::string scalarText(const Schema& schema, const void* value);

/// Appends an `Enum`'s name, or `Bytes` in hexadecimal or base64.
void appendWord(const Schema& schema, const void* value, std::string& text);

}  // namespace weir::detail
