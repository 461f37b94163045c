#pragma once

// JSON Lines as a format, apart from any transport.

#include <memory>

#include "weir/io/detail/bytes.h"
#include "weir/io/json_reader.h"
#include "weir/io/schema.h"
#include "weir/runtime/chunk.h"

namespace weir {

/// Throws the `UsageError` that `readJsonLines` would.
void checkJsonOptions(const Schema& schema, const JsonReadOptions& options);

/// Reads JSON objects; a type that is no struct comes from the key "value".
/// Reads nothing before the first `next`.
std::unique_ptr<ChunkReader> readJsonLines(std::unique_ptr<ByteSource> source, const Schema& schema,
                                           const JsonReadOptions& options);

/// Writes one JSON object a line; a type that is no struct goes under the key "value". The output
/// is always valid JSON: floats that are not finite become the strings "NaN", "Infinity" and
/// "-Infinity", and each byte of a string that is not valid UTF-8 becomes U+FFFD.
std::unique_ptr<RecordWriter> writeJsonLines(const Schema& schema);
std::unique_ptr<RecordWriter> writeDeclaredJson(const Schema& schema, const DeclaredJson& form);

}  // namespace weir
