#pragma once

#include <atomic>
#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "io/identity/file_start.h"
#include "io/identity/survey.h"
#include "weir/io/detail/file_input.h"
#include "weir/runtime/detail/partition_identities.h"

namespace weir::detail {

/// The files that a glob matched when its job was made. Each is found again if it is rotated,
/// while the job runs or before it resumes, and only a few hold a descriptor between two reads.
class GlobFiles final : public PartitionIdentities, public std::enable_shared_from_this<GlobFiles> {
 public:
  /// `files` are in order of path. `examine` is null for a format with no header.
  explicit GlobFiles(std::vector<ListedFile> files, ExamineStart examine = nullptr);

  /// As `openFile`, but with the header of its log if it has lost its own.
  std::unique_ptr<ByteSource> open(std::size_t index);
  /// Its reader ends before what is left for a later run.
  std::unique_ptr<ChunkReader> read(std::size_t index, const ReadFormat& format, bool needsHeader);

  void awaitWriters() override;
  std::string identityOf(std::size_t partition) override;
  std::uint64_t bytesOf(std::size_t partition) const override {
    return files_[partition].stamp.size;
  }
  std::vector<std::optional<std::size_t>> find(const std::vector<Saved>& saved) override;
  bool forgets(const Saved& saved, bool hasEnded) const override;

 private:
  class Bytes;
  class Reader;

  /// Saved with a file's print.
  struct Header {
    /// Its own, or that of the part before it.
    std::string text;
    /// Whether it is known yet if the file has its own, and if `text` is put in front.
    bool isSettled = false, isBorrowed = false;
  };

  struct Part {
    FilePrint print;
    Header header;
    /// The index of the file that its log's writer has, which may be this one.
    std::size_t log = 0;
    /// Its last record may be half written.
    bool mayGrow = false;
    /// A rotation is under way, and the original is among the files too.
    bool isCopy = false;
    /// As its reader has found it, while it may grow.
    bool awaitsHeader = false, endedWithinLine = false;

    /// Whether all that has been seen is its header, which is how any part of its log starts.
    bool isBare() const {
      return header.isSettled && !header.isBorrowed && print.size > 0 &&
             print.size <= header.text.size();
    }
  };

  static Part partIn(const std::string& identity);
  /// Whether this run reads nothing of it.
  bool isLeftOut(std::size_t index) const;
  /// Opens the file wherever it is now, at `offset`.
  std::unique_ptr<FileContent> locate(std::size_t index, std::uint64_t offset);
  void note(std::size_t index, const FileContent& content);
  void recognize(const std::vector<Saved>& saved);
  /// Throws `IoError` if a log has been rotated since it was listed. What has been concluded about
  /// its parts may then be wrong, and must not be saved.
  void checkAsListed() const;

  /// What is to be put before the file's content. Throws `MoreMayCome` if it is not to be read yet.
  std::string borrowedHeader(std::size_t index);
  void settleHeaders(const std::vector<std::size_t>& oldestFirst, std::size_t wanted);
  FileStart examine(std::size_t index, const std::string& usualHeader) const;
  /// At the end of the content. Throws `MoreMayCome` if that may not be the file's.
  void checkEnd(std::size_t index, FileContent& content);
  std::vector<std::string> warningsOf(std::size_t index);

  std::mutex mutex_;
  std::vector<ListedFile> files_;
  ExamineStart examine_;
  std::vector<Part> parts_;
  /// The parts of each log that has rotated ones, the oldest first.
  std::map<std::size_t, std::vector<std::size_t>> logs_;
  /// The last that was found, which spares most files a search for theirs.
  std::string lastHeader_;
  bool awaitsWriters_ = false;
  /// Whether a checkpoint has been made or resumed, since when the partitions keep their meaning.
  bool isBound_ = false;
  /// By name and identity, the partitions that the resumed checkpoint's files have become.
  std::map<std::pair<std::string, std::string>, std::size_t> resumed_;
  /// Those of its files that have not been found.
  std::set<std::pair<std::string, std::string>> lost_;
  /// Such as app.log.1, which one file after another has.
  std::set<std::string> passingNames_;
  std::atomic<std::size_t> openSources_ = 0;
};

}  // namespace weir::detail
