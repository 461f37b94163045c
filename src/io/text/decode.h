#pragma once

#include <memory>

#include "weir/io/bytes.h"
#include "weir/io/read_options.h"

namespace weir {

/// The text of `source` as UTF-8, without a byte order mark. Reads nothing until it is read.
///
/// A byte order mark overrides `encoding`. Without one, `Detect` takes a zero in the first two
/// bytes for UTF-16, and otherwise lets the first character beyond ASCII choose between UTF-8 and
/// Windows-1252. A stray byte in detected UTF-8 is read as Windows-1252; `Utf8` checks nothing.
std::unique_ptr<ByteSource> decodeText(std::unique_ptr<ByteSource> source, Encoding encoding);

}  // namespace weir
