#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "weir/core/fields.h"

namespace weir {

/// A record that a source could not read, and skipped.
struct BadRow {
  std::string file;
  /// Where the record starts, from 1.
  std::uint64_t line = 0;
  /// The column or JSON path at fault, and its text. Empty if the record as a whole is wrong.
  std::string column, text;
  std::string reason;
  /// The whole record, without its line end.
  std::string record;
};
WEIR_FIELDS(BadRow, file, line, column, text, reason, record);

/// A piece of a source's input that can be turned into tuples apart from the other pieces.
/// One thread at a time uses a chunk; several chunks of one reader may be read at once.
class Chunk {
 public:
  virtual ~Chunk() = default;

  /// Overwrites up to `capacity` live objects of the source's tuple type with the next tuples, and
  /// returns how many. Returns 0 only when the chunk is used up. The objects hold earlier tuples.
  /// An error is thrown only by a call that has no tuple to return, so none before it is lost.
  virtual std::size_t read(void* tuples, std::size_t capacity) = 0;

  /// For a reader that resumes: the position after the chunk's first `records`, all of which `read`
  /// has passed. A record is a tuple or a bad row.
  virtual std::string positionAfter(std::size_t /*records*/) const { return {}; }

  /// What `read` has skipped, in order. The caller may empty it between calls. The rows that a call
  /// skips precede the tuples that it returns.
  std::vector<BadRow> badRows;
  /// For the job's report. The caller may empty it likewise.
  std::vector<std::string> warnings;
};

/// Cuts one file, or other partition of a source, into chunks. It outlives them.
///
/// A reader that can resume overrides `resume`, `position` and its chunks' `positionAfter`. A
/// position is any bytes that it chooses, and is empty at the beginning.
class ChunkReader {
 public:
  virtual ~ChunkReader() = default;

  /// The next chunk, or null at the end. Calls never overlap each other, though they overlap the
  /// reading and destruction of earlier chunks. On live input it waits for one record, no more.
  virtual std::unique_ptr<Chunk> next() = 0;

  /// Goes to `position`, which may be from another process, or throws `StateError` if the input
  /// before it has changed. False if the reader cannot resume. It precedes the first `next`, unless
  /// no position will be asked for.
  virtual bool resume(const std::string& /*position*/) { return false; }

  /// A hint, before the first `next`: many readers are open, or only a few tuples are wanted.
  virtual void preferSmallChunks() {}

  /// Where the next chunk starts.
  virtual std::string position() const { return {}; }

  /// Differs whenever the input does, or is empty. It spares a resumed merge a look at the input.
  virtual std::string version() { return {}; }

  /// Once all the chunks have been read: what only the whole input shows, for the job's report.
  virtual std::vector<std::string> lastWarnings() const { return {}; }
};

}  // namespace weir
