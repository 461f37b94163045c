#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "weir/io/compression.h"
#include "weir/io/detail/bytes.h"

namespace weir::detail {

/// What a name that ends in ".gz", ".BZ2", ".zstd" or the like asks for.
Compression compressionOf(const std::string& path);

/// Likewise, but throws `UsageError` if the name promises a format that Weir does not write.
Compression compressionToWrite(const std::string& path);

/// How to go on with a file that starts with `head`. One that was begun as plain text stays that,
/// since no reader could take a mixture.
Compression compressionAfter(std::string_view head, Compression wanted);

/// Compresses what it is given into `sink`. Only `close` ends the stream, so an output that was
/// abandoned cannot pass for a complete one.
std::unique_ptr<ByteSink> compress(Compression compression, std::unique_ptr<ByteSink> sink);

/// Likewise, appending to `bytes`.
std::unique_ptr<ByteSink> compressInto(Compression compression, std::string& bytes);

/// The result is a whole stream, such as a gzip member or zstd frame, and may follow another.
std::string compressed(Compression compression, std::string bytes);

}  // namespace weir::detail
