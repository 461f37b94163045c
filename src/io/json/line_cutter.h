#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "io/text/text_buffer.h"
#include "io/text/text_input.h"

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
  LineCutter(TextInput& input, std::size_t lineBytesMax);

  /// Where the next piece starts.
  LinePosition position() const { return position_; }

  /// True if it is known, without reading, that all the text has been given out.
  bool spent() const { return ahead_.empty() && input_.endedWell(); }

  /// Passes over all up to the position that the input expects.
  void forward(const TextPosition& position);

  /// Replaces the text of `piece`. False at the end. A line that is seen to be too long is not
  /// read to its end: its start is the last piece. If the source fails, the whole lines before
  /// the failure are given out before it is thrown.
  bool cut(TextBuffer& piece);

 private:
  std::size_t fill(TextBuffer& piece);
  void advance(std::string_view lines);

  TextInput& input_;
  std::size_t lineBytesMax_;
  LinePosition position_;
  /// What has been read and not given out: mostly the start of a line.
  std::string ahead_;
};

}  // namespace weir::detail
