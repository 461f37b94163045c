#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "io/csv/syntax.h"
#include "io/text/text_buffer.h"
#include "io/text/text_input.h"

namespace weir::csv_text {

/// With the offset and the file's layout, all that is needed to go on from a record boundary.
struct Position {
  std::uint64_t line = 1;
  /// An LF that comes next belongs to the line before.
  bool afterCr = false;
  /// A line end that comes next is that of the record before, and ends no empty one.
  bool withinLine = false;
};

/// A field takes a byte in the file, but a string's worth of memory when it is peeked at.
inline constexpr std::size_t fileColumnsMax = 1'000'000;

/// A record that was looked at but not taken.
struct PeekedRecord {
  /// At most one more than `fileColumnsMax`.
  std::vector<std::string> fields;
  /// The offset after its line end.
  std::size_t end = 0;
  bool blank = false, allQuoted = true, quotedRightly = true;
};

/// Reads text ahead, and gives it out in pieces that end where a record does.
///
/// If the source fails, the whole records before the failure are given out before it is thrown.
class Cutter {
 public:
  Cutter(TextInput& input, std::size_t recordBytesMax, std::size_t chunkBytes);

  void limitChunks(std::size_t bytes) { chunkBytes_ = std::min(chunkBytes_, bytes); }

  const std::string& name() const { return input_.name(); }
  bool live() const { return input_.live(); }
  Position position() const { return position_; }

  bool atEnd();

  /// True if it is known, without reading, that all the text has been taken.
  bool spent() const { return ahead_.text().empty() && input_.endedWell(); }

  /// Takes all up to the position that the input expects.
  void forward(const TextPosition& position);

  /// The record that starts `offset` bytes ahead. Empty if there is none, it is too long, or a
  /// failure cut it short.
  std::optional<PeekedRecord> peek(std::size_t offset, const Dialect& dialect);

  /// Like `peek` at offset 0, but throws where that gives nothing. Not for use at the end.
  PeekedRecord peekFirst(const Dialect& dialect);

  /// The next `size` bytes, or all that are left before the end or a failure. They are not taken.
  std::string_view look(std::size_t size);

  /// Takes `size` bytes that were peeked at.
  void skip(std::size_t size);

  /// Takes one physical line, whatever quotes it has.
  void skipLine();

  /// Takes the next piece, in exchange for the memory of `into`. False at the end. Only the last
  /// piece can end within a record: one that is too long or whose quote is never closed.
  bool cut(const Dialect& dialect, TextBuffer& into);

 private:
  bool readMore();
  bool reaches(std::size_t offset);

  TextInput& input_;
  std::size_t recordBytesMax_, chunkBytes_;
  TextBuffer ahead_;
  Position position_;
};

}  // namespace weir::csv_text
