// Rolling files. Each grows under a hidden name, and is renamed when its last row is committed.
//
// The next hidden file is made durable before a rename. So the lowest hidden number shows how far
// publication has come, even if a consumer has taken the finished files away.

#include <algorithm>
#include <utility>

#include "io/sink/growing_file.h"
#include "io/sink/publisher.h"
#include "io/transport/compress.h"

namespace weir::detail {
namespace {

class SeriesPublisher final : public Publisher {
 public:
  SeriesPublisher(FileSystem& files, FileSeries series, Compression compression)
      : files_(files), series_(std::move(series)), compression_(compression), unsynced_(files) {}

  void save(Staged staged, Checkpoint& checkpoint) override {
    if (!ownsNames_) series_.expectNone(files_);
    ownsNames_ = true;
    unsynced_.sync();
    Compression compression = compressionAfter(published_.head, compression_);
    for (FilePiece& piece : staged.pieces) {
      if (!piece.bytes.empty()) piece.bytes = compressed(compression, std::move(piece.bytes));
      compression = compression_;
    }
    pending_ = std::move(staged);
    checkpoint << number_ << published_ << pending_;
  }

  void publish() override {
    if (!ownsNames_) return;
    if (!pending_.pieces.empty() || !pending_.endsStream) createHidden(number_);
    for (const FilePiece& piece : std::exchange(pending_.pieces, {})) {
      unsynced_.write(series_.hidden(number_), published_.length, piece.bytes);
      published_.extend(piece.bytes);
      if (piece.endsFile) completeFile();
    }
    if (pending_.endsStream) {
      // The last rename must not be lost once nothing shows that it was due.
      unsynced_.sync();
      files_.remove(series_.hidden(number_));
      unsynced_.addDirectory(series_.directory());
    }
  }

  void restore(Checkpoint& checkpoint) override {
    restoreInitialState();
    checkpoint >> number_ >> published_ >> pending_;
    const FileSeries::Present present = series_.find(files_);
    skipCompleted(present);
    if (const auto later = present.visible.lower_bound(number_); later != present.visible.end()) {
      throwUnknown(series_.path(*later));
    }
    checkHidden(present);
    ownsNames_ = true;
    canRollBack_ = present.hidden.contains(number_);
    // A process may have been killed before it synced its renames.
    unsynced_.addDirectory(series_.directory());
  }

  void restoreInitialState() override {
    unsynced_.forgetFile();
    number_ = 0;
    published_ = {};
    pending_ = {};
    ownsNames_ = canRollBack_ = false;
  }

  bool canRollBack() const override { return canRollBack_; }
  void close() override { unsynced_.sync(); }

 private:
  [[noreturn]] static void throwUnknown(const std::string& path) {
    throw StateError("cannot go on writing: the checkpoint does not know of " + path +
                     ", and rolling files are never replaced");
  }

  /// The number of the file that is open once all that is pending is published.
  std::uint64_t lastNumber() const {
    return number_ + std::count_if(pending_.pieces.begin(), pending_.pieces.end(),
                                   [](const FilePiece& piece) { return piece.endsFile; });
  }

  /// Moves past the pending files that were renamed before the reset.
  void skipCompleted(const FileSeries::Present& present) {
    std::uint64_t next = number_;
    if (const auto hidden = present.hidden.lower_bound(number_); hidden != present.hidden.end()) {
      if (*hidden > lastNumber()) throwUnknown(series_.hidden(*hidden));
      next = *hidden;
    } else if (!present.visible.empty()) {
      next = std::clamp(*present.visible.rbegin() + 1, number_, lastNumber());
    }
    auto piece = pending_.pieces.begin();
    for (; number_ < next; ++number_, ++piece) {
      Extent whole = std::exchange(published_, {});
      whole.extend(piece->bytes);
      if (present.visible.contains(number_)) expectExtent(files_, series_.path(number_), whole, 0);
    }
    pending_.pieces.erase(pending_.pieces.begin(), piece);
  }

  void checkHidden(const FileSeries::Present& present) {
    const std::uint64_t last = lastNumber();
    if (const auto later = present.hidden.upper_bound(last); later != present.hidden.end()) {
      throwUnknown(series_.hidden(*later));
    }
    for (std::uint64_t i = 0; number_ + i <= last; ++i) {
      const Extent extent = i == 0 ? published_ : Extent();
      if (extent.length == 0 && !present.hidden.contains(number_ + i)) continue;
      expectExtent(files_, series_.hidden(number_ + i), extent,
                   i < pending_.pieces.size() ? pending_.pieces[i].bytes.size() : 0);
    }
  }

  void createHidden(std::uint64_t number) {
    if (files_.status(series_.hidden(number)).kind != FileStatus::Kind::Missing) return;
    // Were it to outlive the one before it in a power cut, that one would pass for published.
    unsynced_.sync();
    files_.create(series_.hidden(number), std::nullopt);
    unsynced_.addDirectory(series_.directory());
  }

  void completeFile() {
    createHidden(number_ + 1);
    unsynced_.sync();
    series_.reveal(files_, number_);
    unsynced_.addDirectory(series_.directory());
    ++number_;
    published_ = {};
  }

  FileSystem& files_;
  FileSeries series_;
  Compression compression_;
  Unsynced unsynced_;
  /// The open file, and what it has so far.
  std::uint64_t number_ = 0;
  Extent published_;
  Staged pending_;
  /// No other run's files were found.
  bool ownsNames_ = false;
  bool canRollBack_ = false;
};

}  // namespace

std::unique_ptr<Publisher> publishToSeries(FileSystem& files, const FileSeries& series,
                                           Compression compression) {
  return std::make_unique<SeriesPublisher>(files, series, compression);
}

}  // namespace weir::detail
