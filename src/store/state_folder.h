#pragma once

// The names of a state directory's files, and the reading of them.

#include <cstdint>
#include <string>
#include <vector>

#include "store/manifest.h"
#include "weir/store/file_system.h"

namespace weir::detail {

/// A file that has one of the store's names. No other is ever touched.
struct StoreFile {
  enum class Kind { Marker, Manifest, Blob };

  Kind kind;
  std::uint64_t checkpoint;
  std::string path;
};

class StateFolder {
 public:
  StateFolder(FileSystem& files, std::string directory);

  const std::string& directory() const { return directory_; }

  /// An empty file whose name says which checkpoint is the latest. To rename it is to commit.
  std::string markerPath(std::uint64_t checkpoint) const;
  std::string manifestPath(std::uint64_t checkpoint) const;
  std::string blobPath(const Blob& blob) const;

  /// In order of checkpoint.
  std::vector<StoreFile> list() const;

  /// The numbers of the latest checkpoint and the one before, as far as there are any. This and the
  /// next two throw `Damage`.
  std::vector<std::uint64_t> checkpointsIn(const std::vector<StoreFile>& listing) const;
  Manifest readManifest(std::uint64_t checkpoint) const;
  std::string readBlob(const Blob& blob) const;

 private:
  std::uint64_t sizeOf(const std::string& path) const;
  std::string read(const std::string& path, std::uint64_t size) const;

  FileSystem& files_;
  std::string directory_;
  std::string prefix_;
};

}  // namespace weir::detail
