#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "weir/core/fields.h"
#include "weir/io/file_sink.h"

namespace weir::detail {

/// Bytes for one file.
struct FilePiece {
  std::string bytes;
  bool endsFile = false;
};
WEIR_FIELDS(FilePiece, bytes, endsFile);

/// Output that is not yet written. Each piece but the last ends its file.
struct Staged {
  std::vector<FilePiece> pieces;
  bool endsStream = false;
};
WEIR_FIELDS(Staged, pieces, endsStream);

/// How much of the current file has been formatted. It has begun if it has a row.
struct FileProgress {
  std::uint64_t rows = 0;
  std::uint64_t bytes = 0;
  bool streamEnded = false;
};
WEIR_FIELDS(FileProgress, rows, bytes, streamEnded);

/// Formats tuples, and decides where files end. That depends on the stream alone, not on its
/// batches or on when the bytes are taken.
class Stager {
 public:
  Stager(const OutputFile& file, const Schema& schema);

  void add(const void* tuples, std::size_t count);
  void add(Punctuation punctuation);

  std::size_t stagedBytes() const { return stagedBytes_; }
  Staged take();
  /// Takes back the memory of what `take` returned.
  void recycle(Staged&& used);

  const FileProgress& progress() const { return progress_; }
  /// Drops what is staged.
  void resetTo(const FileProgress& progress);

 private:
  FilePiece& currentPiece();
  void append(const void* tuples, std::size_t count);
  void endFile();

  std::unique_ptr<RecordWriter> writer_;
  std::size_t tupleBytes_;
  bool rolls_;
  Rolling limits_;
  FileProgress progress_;
  Staged staged_;
  std::size_t stagedBytes_ = 0;
  std::string spare_;
};

}  // namespace weir::detail
