#pragma once

// Files, pipes and the standard streams as sources and sinks of bytes. The path "-" stands for
// standard input or output. Every failure of the operating system is an `IoError` that names the
// path and the cause.

#include <memory>
#include <string>
#include <vector>

#include "weir/io/detail/bytes.h"

namespace weir {

/// The files that `pattern` names, in bytewise order. `*`, `?` and `[...]` match as in the shell,
/// except in a name that exists as it is written. Directories are left out of a match.
/// Throws `IoError` if that leaves nothing, or if one of the files cannot be read.
std::vector<std::string> findFiles(const std::string& pattern);

/// The content of a file, decompressed if it is gzip, zstd or bzip2, whatever its name. Nothing
/// waits or is read before the first `read`. That throws `DataError` for an archive or a binary
/// format that it knows, and for damaged compressed data once the bytes before the damage have been
/// returned.
std::unique_ptr<ByteSource> openFile(const std::string& path);

/// Creates or empties a file; for a named pipe, waits for a reader. A name that ends in ".gz",
/// ".bz2" or ".zst" is compressed, and is complete only after `close`. Other output is not
/// buffered.
std::unique_ptr<ByteSink> createFile(const std::string& path);

/// Throws the `IoError` that `createFile` would, as far as that can be told without touching
/// anything.
void checkWritable(const std::string& path);

/// A text that is equal for all paths to one regular file, even one that does not exist yet.
/// Creating the file changes it. Empty for devices and pipes, and for "-", which has two meanings.
std::string fileIdentity(const std::string& path);

/// The same, but for "-" they tell where the shell has redirected standard input or output.
std::string inputIdentity(const std::string& path);
std::string outputIdentity(const std::string& path);

}  // namespace weir
