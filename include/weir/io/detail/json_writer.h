#pragma once

#include <memory>

#include "weir/io/detail/bytes.h"
#include "weir/io/schema.h"

namespace weir {

/// Writes one JSON object a line; a type that is no struct goes under the key "value". The output
/// is always valid JSON: floats that are not finite become the strings "NaN", "Infinity" and
/// "-Infinity", and each byte of a string that is not valid UTF-8 becomes U+FFFD.
std::unique_ptr<RecordWriter> writeJsonLines(const Schema& schema);

}  // namespace weir
