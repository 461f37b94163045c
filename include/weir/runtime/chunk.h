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

  /// What `read` has skipped, in order. The caller may empty it between calls.
  std::vector<BadRow> badRows;
};

/// Cuts one file, or other partition of a source, into chunks. It outlives them.
class ChunkReader {
 public:
  virtual ~ChunkReader() = default;

  /// The next chunk, or null at the end. Calls never overlap each other, though they overlap the
  /// reading and destruction of earlier chunks. On live input it waits for one record, no more.
  virtual std::unique_ptr<Chunk> next() = 0;
};

}  // namespace weir
