#include "io/spl/current_file.h"

#include <utility>

#include "io/sink/replacement.h"
#include "io/spl/name_pattern.h"
#include "io/transport/compress.h"
#include "io/transport/paths.h"
#include "io/transport/written_file.h"
#include "store/paths.h"
#include "weir/store/file_system.h"

namespace weir::detail {
namespace {

bool exists(const std::string& path) {
  return systemFileSystem().status(path).kind == FileStatus::Kind::Regular;
}

std::uint64_t sizeOf(const std::string& path) { return systemFileSystem().status(path).size; }

void syncFile(const std::string& path) {
  systemFileSystem().openToWrite(path)->sync();
  systemFileSystem().syncDirectory(directoryOf(path));
}

}  // namespace

Compression compressionFor(const SplFileOutput& output, const std::string& path) {
  const bool isSet =
      output.compression != Compression::None || output.write.records.format == SplFormat::Block;
  return isSet ? output.compression : compressionToWrite(path);
}

template <class Action>
void CurrentFile::attempt(Action action) {
  try {
    const auto lock = outputs_->appending();
    action();
  } catch (const IoError& error) {
    if (!output_.ignoreWriteErrors || owner_.consistentRegion() != nullptr) throw;
    owner_.warn(error.what());
  }
}

void CurrentFile::start() {
  outputs_ = &JobOutputs::of(owner_);
  outputs_->enrol(owner_);
  continues_ = owner_.consistentRegion() == nullptr && owner_.inputContinues();
  isNumbered_ = hasNumber(output_.path);
  // Jobs that only append may share a file, as they may a log.
  if (!output_.append && !output_.path.empty() && (isNumbered_ || !isNamePattern(output_.path)))
    outputs_->claim(pathWithin(output_.directory, output_.path));
}

bool CurrentFile::holdsText() const {
  // A compressed stream has bytes even if it is empty.
  if (!wasKept_ && compression_ != Compression::None) return false;
  return !path_.empty() && !isStream(path_) && sizeOf(place_) > 0;
}

bool CurrentFile::isLeftOver(const std::string& path) const {
  return continues_ && isNumbered_ && (exists(path) || exists(destinationOf(path)));
}

void CurrentFile::open(std::string path) {
  owner_.warn(makeFolderOf(path));
  compression_ = compressionFor(output_, path);
  place_ = path_ = std::move(path);
  try {
    const bool wasWritten = choosePlace();
    if (wasWritten) bringBack();
    wasKept_ = wasWritten || output_.append;
    sink_ = openOutput(place_, wasKept_ ? Opening::Keep : Opening::Empty, compression_, path_);
  } catch (...) {
    path_.clear();
    throw;
  }
}

bool CurrentFile::choosePlace() {
  if (output_.path.empty()) outputs_->admit(owner_, path_);
  const bool inRegion = owner_.consistentRegion() != nullptr;
  const bool startsAnew = !inRegion && !continues_ && !output_.append;
  if (startsAnew && !(isNumbered_ && outputs_->isLive())) {
    // The other files are there to be taken as soon as they have ended.
    const bool isAwaited =
        (output_.closeMode != CloseMode::Never && output_.closeMode != CloseMode::Dynamic) ||
        !output_.moveToDirectory.empty() || !owner_.model().outputs.empty();
    JobOutputs::Opened opened = outputs_->start(
        path_, isAwaited ? JobOutputs::Visible::AtOnce : JobOutputs::Visible::AtSuccess);
    place_ = std::move(opened.path);
    return opened.wasStarted;
  }
  const bool wasWritten = continues_ || ended_.erase(path_) > 0;
  if (output_.append) {
    place_ = outputs_->join(path_);
  } else if (wasWritten) {
    goOnWith(path_);
  } else {
    outputs_->setAside(path_);
  }
  return wasWritten;
}

void CurrentFile::goOnWith(const std::string& path) const {
  if (!isNumbered_ && !output_.append) outputs_->claimOneOfMany(path);
  inherit(path);
}

void CurrentFile::inherit(const std::string& path) const {
  if (output_.path.empty()) outputs_->admit(owner_, path);
  outputs_->inherit(path);
  outputs_->inherit(destinationOf(path));
}

void CurrentFile::retireFrom(std::uint64_t number) const {
  if (outputs_ == nullptr || !isNumbered_ || output_.append) return;
  outputs_->whenConcluded([this, number, now = owner_.now()](bool succeeded) mutable {
    for (bool found = succeeded; found; ++number) {
      found = outputs_->retire(destinationOf(numbered(number, now)));
    }
  });
}

void CurrentFile::bringBack() const {
  const std::string moved = destinationOf(path_);
  if (moved != path_ && !exists(path_) && exists(moved)) moveFile(moved, path_);
}

void CurrentFile::write(std::string_view bytes) {
  if (bytes.empty()) return;
  if (!sink_) sink_ = openOutput(place_, Opening::Keep, compression_, path_);
  attempt([&] { sink_->write(bytes); });
  // A compressed stream that a crash has left unfinished would hide all that is appended to it.
  if (compression_ != Compression::None && owner_.consistentRegion() == nullptr &&
      outputs_->mayBeContinued())
    suspend();
}

void CurrentFile::suspend() {
  if (const std::unique_ptr<ByteSink> sink = std::move(sink_)) attempt([&] { sink->close(); });
}

std::string CurrentFile::end() {
  suspend();
  std::string place = destinationOf(path_);
  if (!isStream(path_) && !isNumbered_ &&
      (owner_.consistentRegion() != nullptr || (output_.append && place != path_)))
    ended_[path_] = sizeOf(path_);
  if (owner_.consistentRegion() != nullptr && !isStream(path_)) {
    const bool isHandedOver = place != path_ || !owner_.model().outputs.empty();
    isHandedOver ? syncFile(path_) : void(unsynced_.insert(path_));
  }
  owner_.warn(makeFolderOf(place));
  try {
    if (place != path_) outputs_->move(path_, place, output_.append);
  } catch (const IoError& error) {
    // The file is whole where it is.
    owner_.warn(error.what());
    place = path_;
  }
  path_.clear();
  return place;
}

void CurrentFile::makeDurable() {
  for (const std::string& path : std::exchange(unsynced_, {})) {
    if (exists(path)) syncFile(path);
  }
  if (path_.empty() || !sink_ || isStream(path_)) return;
  // A compressed file can be cut back only to the end of a stream.
  suspend();
  syncFile(path_);
  durableBytes_ = sizeOf(path_);
}

void CurrentFile::reset(Checkpoint& checkpoint, std::uint64_t opened) {
  abandon();
  if (isNumbered_ && outputs_->isRelaunched()) {
    for (std::uint64_t number = 0; number < opened; ++number)
      inherit(numbered(number, owner_.now()));
  }
  checkpoint >> path_ >> durableBytes_;
  if (!checkpoint.atEnd()) checkpoint >> ended_;
  for (const auto& [path, bytes] : ended_) {
    inherit(path);
    cutBack(exists(path) ? path : destinationOf(path), bytes);
  }
  place_ = path_;
  if (path_.empty()) return;
  compression_ = compressionFor(output_, path_);
  wasKept_ = output_.append;
  if (isStream(path_)) return;
  goOnWith(path_);
  // It may have ended since the checkpoint.
  bringBack();
  if (!exists(path_) || sizeOf(path_) < durableBytes_) {
    throw StateError("cannot go on writing " + path_ + ": it no longer has the " +
                     std::to_string(durableBytes_) +
                     " bytes that were written; put the file back, or start afresh");
  }
  cutBack(path_, durableBytes_);
}

void CurrentFile::abandon() {
  sink_.reset();
  path_.clear();
  ended_.clear();
}

std::string CurrentFile::numbered(std::uint64_t number, Timestamp now) const {
  return pathWithin(output_.directory, expandName(output_.path, number, now));
}

std::string CurrentFile::destinationOf(const std::string& path) const {
  if (output_.moveToDirectory.empty() || isStream(path)) return path;
  return placeIn(pathWithin(output_.directory, output_.moveToDirectory), path);
}

}  // namespace weir::detail
