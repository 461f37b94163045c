#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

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
    /// What `Detect` has settled on. Empty while all is ASCII.
    std::string detected;
  };

  virtual Findings findings() const = 0;

  /// Before the first `read`: keeps to what an earlier reader of these bytes had detected.
  virtual void recall(const std::string& detected, bool verbatim) = 0;

  /// Once, after a code page has been guessed: a line that says so. Otherwise empty.
  virtual std::string takeWarning() = 0;

  /// If `read` has come to bytes that do not fit the encoding: what its error says of them.
  virtual std::string fault() const = 0;

  /// After a `read`, and within what an earlier reader found to be verbatim: goes to `offset` in
  /// the text, and fills `into` from there. Only its end need be that of a character. False if the
  /// source cannot seek.
  virtual bool jump(std::uint64_t offset, std::span<char> into) = 0;
};

/// The text of `source` as UTF-8, without a byte order mark. Reads nothing until it is read.
///
/// A byte order mark overrides `encoding`. Without one, `Detect` takes a zero in the first two
/// bytes for UTF-16. Otherwise the first line that goes beyond ASCII is UTF-8, or uchardet names
/// the code page. UTF-8 passes unchecked. Bytes that a code page lacks are a `DataError`.
std::unique_ptr<TextSource> decodeText(std::unique_ptr<ByteSource> source,
                                       const Encoding& encoding);

/// Throws `UsageError` unless iconv knows it.
void checkEncoding(const Encoding& encoding);

}  // namespace weir
