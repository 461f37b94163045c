#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "io/records/splitter.h"
#include "io/text/text_buffer.h"
#include "io/text/text_input.h"

namespace weir::detail {

/// Goes through the records of a piece of text: its lines that are not blank, or its rows of JSON.
class RecordCursor {
 public:
  RecordCursor(std::string_view text, std::uint64_t line, std::optional<JsonSplitter> splitter)
      : rest_(text), line_(line), splitter_(std::move(splitter)) {}

  /// Moves to the next. False at the end.
  bool advance();

  /// A line is without its line end.
  std::string_view record() const { return record_; }
  /// On which it starts.
  std::uint64_t line() const { return line_; }
  const std::optional<JsonSplitter>& splitter() const { return splitter_; }

 private:
  std::string_view rest_, record_ = rest_.substr(0, 0);
  std::uint64_t line_;
  std::optional<JsonSplitter> splitter_;
};

/// Gives out a source's text in pieces that end where a record does.
class RecordCutter {
 public:
  /// `jsonRows` is empty unless the text is JSON. Then it is the path to its rows, if they have
  /// one.
  RecordCutter(TextInput& input, std::size_t recordBytesMax, std::optional<std::string> jsonRows);

  void limitChunks(std::size_t bytes) { chunkBytes_ = bytes; }

  /// Reads on until it is known whether each line is a record. That comes before all else.
  void findLayout(const std::optional<TextPosition>& saved);

  /// Over the records that start in the next `size` bytes, or on live input the next record alone.
  /// They are not taken, and are valid until the next call.
  RecordCursor peek(std::size_t size);

  /// Where the next piece starts.
  std::uint64_t line() const { return line_; }
  const std::optional<JsonSplitter>& splitter() const { return splitter_; }

  /// True if it is known, without reading, that all the text has been given out.
  bool spent() const { return ahead_.text().empty() && input_.endedWell(); }

  /// Passes over all up to the position that the input expects.
  void forward(const TextPosition& position);

  /// Takes the next piece, in exchange for the memory of `piece`. False at the end. A line that is
  /// seen to be too long is not read to its end: its start is the last piece. If the source fails,
  /// the whole records before the failure are given out before it is thrown.
  bool cut(TextBuffer& piece);

 private:
  /// The size of the whole records ahead, once there are `wanted` bytes. `splitter` moves with it.
  std::size_t fill(std::size_t wanted, std::optional<JsonSplitter>& splitter);
  std::size_t takeLastOfJson();

  TextInput& input_;
  std::size_t recordBytesMax_, chunkBytes_ = usualChunkBytes;
  std::optional<std::string> jsonRows_;
  std::optional<JsonSplitter> splitter_;
  std::uint64_t line_ = 1;
  bool anyRow_ = false;
  TextBuffer ahead_;
};

std::string recordTooLong(std::size_t recordBytesMax, bool isLine);

}  // namespace weir::detail
