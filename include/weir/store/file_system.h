#pragma once

// The files that must survive a crash are reached through this interface, so that a test can put
// failures and power cuts behind it. Every failure is an `IoError` that names the path and cause.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace weir {

/// An open regular file.
class File {
 public:
  virtual ~File() = default;

  /// Returns how many bytes it stored: fewer than fit only at the end of the file.
  virtual std::size_t read(std::uint64_t offset, std::span<char> into) = 0;

  /// If it fails, it may have written some of the bytes.
  virtual void write(std::uint64_t offset, std::string_view bytes) = 0;

  /// Makes the content durable, but not the name. If it fails, what was written since the last sync
  /// may be lost although reads still show it, and only writing it again helps.
  virtual void sync() = 0;
};

/// What lies at a path.
struct FileStatus {
  enum class Kind { Missing, Regular, Directory, Other };

  Kind kind = Kind::Missing;
  std::uint64_t size = 0;
  /// As `chmod` takes them.
  unsigned permissions = 0;
};

/// Held until it is destroyed or its process dies.
class DirectoryLock {
 public:
  virtual ~DirectoryLock() = default;
};

/// Any thread may call it. A change to a directory is durable only after `syncDirectory`.
class FileSystem {
 public:
  virtual ~FileSystem() = default;

  /// Follows symbolic links.
  virtual FileStatus status(const std::string& path) = 0;

  /// Where `path` leads, whether or not a file is there: itself, unless it is a symbolic link.
  virtual std::string followLinks(const std::string& path) = 0;

  /// The names in a directory, in no particular order.
  virtual std::vector<std::string> list(const std::string& directory) = 0;

  virtual std::unique_ptr<File> openToRead(const std::string& path) = 0;

  /// Keeps the content.
  virtual std::unique_ptr<File> openToWrite(const std::string& path) = 0;

  /// Fails if the name is taken. Without `permissions`, the file has the usual ones.
  virtual std::unique_ptr<File> create(const std::string& path,
                                       std::optional<unsigned> permissions) = 0;

  /// Within one directory. It is atomic, and replaces a file at `to`.
  virtual void rename(const std::string& from, const std::string& to) = 0;

  /// Does nothing if there is no such file.
  virtual void remove(const std::string& path) = 0;

  /// For its owner alone. Does nothing if the name is taken.
  virtual void createDirectory(const std::string& path) = 0;

  virtual void syncDirectory(const std::string& path) = 0;

  /// Null if someone holds the lock, in this process or another. It changes nothing on disk.
  virtual std::unique_ptr<DirectoryLock> tryLock(const std::string& directory) = 0;
};

/// The operating system's. It has no state.
FileSystem& systemFileSystem();

}  // namespace weir
