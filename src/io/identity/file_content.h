#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "io/identity/file_stamp.h"
#include "io/transport/descriptor.h"
#include "weir/io/detail/bytes.h"

namespace weir::detail {

/// How a file's bytes become its content.
enum class FileKind {
  /// Decompressed if they begin so. The zeros at the start are left out: they are the hole that a
  /// writer leaves when it goes on at its old offset in a file that has been truncated.
  Lines,
  /// Decompressed only if the name says so too, since a record may begin with any bytes.
  Binary,
  /// As they are.
  Stored,
};

/// Knows a file again under any name, compressed or copied: by how the part of its content that has
/// been seen begins and ends. The members are part of the state's format.
struct FilePrint {
  /// Of the file in which it was last found.
  FileStamp stamp;
  /// Of the part that has been seen.
  std::uint64_t size = 0;
  /// XXH3-64 of the first and the last `edgeBytes` of that part.
  std::uint64_t edgeBytes = 0, headHash = 0, tailHash = 0;
  /// Its first few bytes, which a copy that ends early has too.
  std::string head;

  static constexpr std::size_t edgeBytesMax = 1024, headBytesMax = 256;
  /// `head` and `tail` are equally long.
  static FilePrint of(const FileStamp& stamp, std::uint64_t size, std::string_view head,
                      std::string_view tail);
};
WEIR_FIELDS(FilePrint, stamp, size, edgeBytes, headHash, tailHash, head);

std::uint64_t edgeHash(std::string_view bytes);

/// The file no longer holds what was seen in it. It is no `Error`: that may be elsewhere now.
struct ContentLost {};

/// Reads a regular file, and makes sure that all that it gives is of one content.
class FileContent {
 public:
  /// Enough to hold a header and a record.
  static constexpr std::size_t startBytes = std::size_t{64} << 10;

  FileContent(std::string path, FileKind kind);
  FileContent(const FileContent&) = delete;
  FileContent& operator=(const FileContent&) = delete;

  /// A value of `errno`, which is `ESPIPE` for a pipe or device; or 0.
  int openError() const { return openError_; }
  const std::string& path() const { return path_; }
  bool compressed() const { return compressed_; }
  /// As of the last read.
  const FileStamp& stamp() const { return stamp_; }
  /// Whether it has no name any more.
  bool isRemoved() { return status().st_nlink == 0; }
  /// As `ByteSource::version`.
  std::string version();

  /// Returns 0 at the present end. Throws `ContentLost`, and `DataError` for damage.
  std::size_t read(std::span<char> into);
  std::uint64_t offset() const { return offset_; }
  /// Goes there, or to the end if that comes first, and is then false. Throws as `read` does.
  bool seek(std::uint64_t offset);

  /// The first bytes, as far as they can be read. It goes back to the start.
  std::string start(std::size_t size = startBytes);

  /// Of all that has been seen, wherever it is now.
  FilePrint print() const { return FilePrint::of(stamp_, seen_, head_, tail_); }
  /// Starts anew, and tells whether the content goes as the print says. It is then at its end.
  bool bears(const FilePrint& print);
  /// Goes to the start of whatever the file holds now.
  void forget();

  /// Gives up the descriptor until the next read, which must find the file at its path.
  void release() { file_.close(); }

 private:
  class StoredBytes;

  int open();
  int descriptor();
  struct stat status();
  void rewind();
  std::size_t readAt(std::uint64_t offset, std::span<char> into);
  std::size_t readStored(std::span<char> into);
  std::size_t readWithHole(std::span<char> into);
  std::size_t readFirst(std::span<char> into);
  void check();
  void note(std::string_view bytes);

  std::string path_;
  FileKind kind_;
  Descriptor file_;
  FileStamp stamp_;
  int openError_ = 0;
  bool compressed_ = false;
  std::unique_ptr<ByteSource> decompressed_;
  /// Where the next read is: in the file, and in the content.
  std::uint64_t stored_ = 0, offset_ = 0;
  std::uint64_t holeBytes_ = 0, seen_ = 0;
  std::string head_, tail_;
};

/// Null if the path no longer leads to that file. Throws `IoError` if it cannot be read.
std::unique_ptr<FileContent> openListed(const ListedFile& file, FileKind kind);

}  // namespace weir::detail
