#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "weir/io/detail/bytes.h"
#include "weir/io/read_options.h"

namespace weir {

/// Bytes that have been turned into UTF-8.
class TextSource : public ByteSource {
 public:
  /// What decoding has shown so far.
  struct Findings {
    /// So much of the text is the source's own bytes, after any byte order mark.
    std::uint64_t verbatimBytes = UINT64_MAX;
    bool sawUtf8 = false;
  };

  virtual Findings findings() const = 0;

  /// After a `read`, and within what an earlier reader found to be verbatim: goes to `offset` in
  /// the text, and fills `into` from there. Only its end need be that of a character. False if the
  /// source cannot seek.
  virtual bool jump(std::uint64_t offset, std::span<char> into, bool sawUtf8) = 0;
};

/// The text of `source` as UTF-8, without a byte order mark. Reads nothing until it is read.
///
/// A byte order mark overrides `encoding`. Without one, `Detect` takes a zero in the first two
/// bytes for UTF-16, and otherwise lets the first character beyond ASCII choose between UTF-8 and
/// Windows-1252. A stray byte in detected UTF-8 is read as Windows-1252; `Utf8` checks nothing.
std::unique_ptr<TextSource> decodeText(std::unique_ptr<ByteSource> source, Encoding encoding);

}  // namespace weir
