// One file, which only ever grows.

#include <optional>
#include <utility>

#include "io/sink/growing_file.h"
#include "io/sink/publisher.h"
#include "io/sink/replacement.h"
#include "io/transport/compress.h"
#include "store/paths.h"

namespace weir::detail {
namespace {

class FilePublisher final : public Publisher {
 public:
  FilePublisher(FileSystem& files, std::string path, Compression compression,
                std::function<void()> beforeReplacing)
      : files_(files),
        path_(std::move(path)),
        compression_(compression),
        beforeReplacing_(std::move(beforeReplacing)),
        unsynced_(files) {}

  void save(Staged staged, Checkpoint& checkpoint) override {
    unsynced_.sync();
    if (!staged.pieces.empty()) {
      std::string& bytes = staged.pieces.front().bytes;
      const Compression compression =
          compressionAfter(published_ ? published_->head : "", compression_);
      if (!bytes.empty() || !published_) pending_ = compressed(compression, std::move(bytes));
    }
    checkpoint << published_ << pending_;
  }

  void publish() override {
    if (!pending_) return;
    if (published_) {
      // After a reset the bytes may seem to be there, and yet be torn, or lost to a failed sync.
      unsynced_.write(path_, published_->length, *pending_);
    } else {
      replaceFile();
      published_.emplace();
    }
    published_->extend(*pending_);
    pending_.reset();
  }

  void restore(Checkpoint& checkpoint) override {
    restoreInitialState();
    checkpoint >> published_ >> pending_;
    if (published_) expectExtent(files_, path_, *published_, pending_ ? pending_->size() : 0);
    // Before the first publication, an earlier run's file cannot be told from later output.
    canRollBack_ =
        published_ || files_.status(path_).kind == FileStatus::Kind::Missing || holdsPending();
  }

  void restoreInitialState() override {
    unsynced_.forgetFile();
    published_.reset();
    pending_.reset();
    canRollBack_ = false;
  }

  bool canRollBack() const override { return canRollBack_; }
  void close() override { unsynced_.sync(); }

 private:
  bool holdsPending() {
    const FileStatus status = files_.status(path_);
    if (!pending_ || status.kind != FileStatus::Kind::Regular || status.size != pending_->size()) {
      return false;
    }
    std::string content(status.size, '\0');
    return files_.openToRead(path_)->read(0, content) == content.size() && content == *pending_;
  }

  void replaceFile() {
    const std::string target = files_.followLinks(path_), hidden = hiddenPath(target);
    beforeReplacing_();
    files_.remove(hidden);
    unsynced_.addDirectory(directoryOf(target));
    // If this is a repeat, a reader may already be following the file.
    if (holdsPending()) return unsynced_.write(target, 0, *pending_);

    const FileStatus old = files_.status(target);
    const bool exists = old.kind != FileStatus::Kind::Missing;
    const auto file = files_.create(hidden, exists ? std::optional(old.permissions) : std::nullopt);
    // Only the machine's files have owners and hard links. A crash makes the resume do this again.
    if (&files_ == &systemFileSystem() && !makeLike(hidden, target)) {
      files_.remove(hidden);
      cutBack(target, 0);
      return unsynced_.write(target, 0, *pending_);
    }
    file->write(0, *pending_);
    file->sync();
    files_.rename(hidden, target);
  }

  FileSystem& files_;
  std::string path_;
  Compression compression_;
  std::function<void()> beforeReplacing_;
  Unsynced unsynced_;
  /// Empty while the file is not yet ours.
  std::optional<Extent> published_;
  std::optional<std::string> pending_;
  bool canRollBack_ = false;
};

}  // namespace

std::unique_ptr<Publisher> publishToFile(FileSystem& files, const std::string& path,
                                         Compression compression,
                                         std::function<void()> beforeReplacing) {
  return std::make_unique<FilePublisher>(files, path, compression, std::move(beforeReplacing));
}

}  // namespace weir::detail
