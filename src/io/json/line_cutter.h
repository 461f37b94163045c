#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <string>

#include "io/text/text_buffer.h"
#include "weir/io/bytes.h"

namespace weir::detail {

/// With an offset in the text, all that is needed to go on from the start of a line.
struct LinePosition {
  std::uint64_t line = 1;
  /// Whether every line so far was blank.
  bool beforeFirstRecord = true;
};

/// Gives out a source's text in pieces that end where a line does.
class LineCutter {
 public:
  LineCutter(std::unique_ptr<ByteSource> source, std::size_t lineBytesMax);

  /// Where the next piece starts.
  LinePosition position() const { return position_; }

  /// Replaces the text of `piece`. False at the end. A line that is seen to be too long is not
  /// read to its end: its start is the last piece. If the source fails, the whole lines before
  /// the failure are given out before it is thrown.
  bool cut(TextBuffer& piece);

 private:
  std::size_t fill(TextBuffer& piece);
  std::string_view readMore(TextBuffer& piece);
  void advance(std::string_view lines);

  std::unique_ptr<ByteSource> source_;
  std::size_t lineBytesMax_;
  LinePosition position_;
  /// The start of a line that the last piece did not take.
  std::string unfinished_;
  bool ended_ = false;
  std::exception_ptr failure_;
};

}  // namespace weir::detail
