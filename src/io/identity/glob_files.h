#pragma once

#include <atomic>
#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "io/identity/survey.h"
#include "weir/runtime/detail/partition_identities.h"

namespace weir::detail {

/// The files that a glob matched when its job was made. Each is found again if it is rotated,
/// while the job runs or before it resumes, and only a few hold a descriptor between two reads.
class GlobFiles final : public PartitionIdentities, public std::enable_shared_from_this<GlobFiles> {
 public:
  explicit GlobFiles(std::vector<ListedFile> files);

  /// As `openFile`.
  std::unique_ptr<ByteSource> open(std::size_t index);

  std::string identityOf(std::size_t partition) override;
  std::uint64_t bytesOf(std::size_t partition) const override {
    return files_[partition].stamp.size;
  }
  std::vector<std::optional<std::size_t>> find(const std::vector<Saved>& saved) override;

 private:
  class Bytes;

  /// Opens the file wherever it is now, at `offset`.
  std::unique_ptr<FileContent> locate(std::size_t index, std::uint64_t offset);
  void note(std::size_t index, const FileContent& content);
  void recognize(const std::vector<Saved>& saved);

  std::mutex mutex_;
  std::vector<ListedFile> files_;
  std::vector<FilePrint> prints_;
  /// Whether a checkpoint has been made or resumed, since when the partitions keep their meaning.
  bool isBound_ = false;
  /// By name and identity, the partitions that the resumed checkpoint's files have become.
  std::map<std::pair<std::string, std::string>, std::size_t> resumed_;
  std::atomic<std::size_t> openSources_ = 0;
};

}  // namespace weir::detail
