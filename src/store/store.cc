#include "store/store.h"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "store/paths.h"
#include "store/state_folder.h"

namespace weir::detail {
namespace {

/// Below this, writing a part again costs less than the sync of a file of its own.
constexpr std::size_t blobBytesMin = std::size_t{64} << 10;

/// A checkpoint holds the job's data: keys, tuples and rows of its output.
constexpr unsigned ownerOnly = 0600;

void createDurably(FileSystem& files, const std::string& directory) {
  const std::string parent = directoryOf(directory);
  if (parent != directory && files.status(directory).kind == FileStatus::Kind::Missing) {
    createDurably(files, parent);
    files.createDirectory(directory);
  }
  // Even if it was there: the process that made it may have been killed before this sync.
  files.syncDirectory(parent);
}

bool isMarker(const StoreFile& file) { return file.kind == StoreFile::Kind::Marker; }

}  // namespace

// A checkpoint's files are written under new names and synced, and then the marker is renamed.
// So whatever the marker covers is durable, and whatever it does not is never read.
class Store::Directory {
 public:
  Directory(FileSystem& files, const std::string& path) : files_(files), folder_(files, path) {
    if (path.empty()) throw UsageError("the state directory has no name");
    createDurably(files_, path);
    lock_ = files_.tryLock(path);
    if (!lock_) throw IoError("cannot use the state directory " + path + ": another job has it");
  }

  StoreContents load() {
    base_.reset();
    const std::vector<std::uint64_t> checkpoints = folder_.checkpointsIn(folder_.list());
    const std::uint64_t latest = checkpoints.empty() ? 0 : checkpoints.front();
    if (latest < latest_) {
      throw StateError(folder_.markerPath(latest_) + " was removed while the job ran");
    }
    // A process may have been killed between renaming the marker and syncing it.
    files_.syncDirectory(folder_.directory());
    latest_ = latest;
    if (checkpoints.empty()) {
      base_.emplace();
      return {};
    }

    std::string damage;
    for (const std::uint64_t checkpoint : checkpoints) {
      try {
        Manifest manifest = folder_.readManifest(checkpoint);
        StoreContents contents{readStates(manifest), manifest.finished, damage};
        base_ = std::move(manifest);
        return contents;
      } catch (const Damage& error) {
        if (damage != error.what()) (damage += damage.empty() ? "" : "; ") += error.what();
      }
    }
    throw StateError("no checkpoint in " + folder_.directory() + " is whole: " + damage);
  }

  void commit(const std::vector<OperatorState>& changed, const std::vector<std::string>& dropped,
              bool finished) {
    if (!base_) reload();
    const std::vector<StoreFile> listing = folder_.list();
    if (listing.empty() && latest_ == 0) mark(std::nullopt, 0);
    removeUncommitted(listing);

    Manifest next{latest_ + 1, finished, base_->operators};
    for (const std::string& name : dropped) {
      std::erase_if(next.operators, [&](const auto& op) { return op.name == name; });
    }
    try {
      write(next, changed);
    } catch (const IoError&) {
      // They may be what fills the disk.
      tryTo([&] { removeUncommitted(folder_.list()); });
      throw;
    }

    // If this fails, only `load` can tell which of the two is the latest.
    const Manifest previous = *std::exchange(base_, std::nullopt);
    mark(folder_.markerPath(latest_), next.number);
    latest_ = next.number;
    base_ = std::move(next);
    tryTo([&] { retire(listing, previous); });
  }

  void clear() {
    base_.reset();
    latest_ = 0;
    const std::vector<StoreFile> listing = folder_.list();
    const auto marker = std::find_if(listing.begin(), listing.end(), isMarker);
    mark(marker == listing.end() ? std::nullopt : std::optional(marker->path), 0);
    for (const StoreFile& file : listing) {
      if (file.path != folder_.markerPath(0)) files_.remove(file.path);
    }
    files_.syncDirectory(folder_.directory());
    base_.emplace();
  }

 private:
  /// For tidying, which the next commit does again.
  template <class Action>
  static bool tryTo(const Action& action) {
    try {
      action();
      return true;
    } catch (const IoError&) {
      return false;
    }
  }

  /// After a failed call. To fall back is for the caller of `load` to decide.
  void reload() {
    if (const std::string damage = load().damage; !damage.empty()) {
      base_.reset();
      throw StateError(damage);
    }
  }

  std::vector<OperatorState> readStates(const Manifest& manifest) const {
    std::vector<OperatorState> states;
    for (const Manifest::Operator& op : manifest.operators) {
      states.push_back({op.name, op.description, op.cut});
      for (const Manifest::Part& part : op.parts) {
        states.back().parts.push_back(part.isBlob() ? folder_.readBlob(part.blob) : part.bytes);
      }
    }
    return states;
  }

  void mark(const std::optional<std::string>& marker, std::uint64_t checkpoint) {
    const std::string path = folder_.markerPath(checkpoint);
    if (!marker) {
      files_.create(path, ownerOnly)->sync();
    } else if (*marker != path) {
      files_.rename(*marker, path);
    }
    files_.syncDirectory(folder_.directory());
  }

  /// Puts `changed` into `next`, and makes all its files durable.
  void write(Manifest& next, const std::vector<OperatorState>& changed) {
    std::vector<Blob> blobs = base_->blobs();
    const std::size_t inherited = blobs.size();
    const auto store = [&](const std::string& bytes) -> Manifest::Part {
      if (bytes.size() < blobBytesMin) return {.bytes = bytes};
      const Blob blob{next.number, blobs.size() - inherited, bytes.size(), hashOfBlob(bytes)};
      for (const Blob& known : blobs) {
        if (known.size == blob.size && known.hash == blob.hash) return {.blob = known};
      }
      writeFile(folder_.blobPath(blob), bytes);
      return {.blob = blobs.emplace_back(blob)};
    };

    for (const OperatorState& state : changed) {
      auto op = std::find_if(next.operators.begin(), next.operators.end(),
                             [&](const auto& other) { return other.name == state.name; });
      if (op == next.operators.end()) op = next.operators.emplace(op);
      *op = {state.name, state.description, state.cut};
      for (const std::string& part : state.parts) op->parts.push_back(store(part));
    }
    writeFile(folder_.manifestPath(next.number), encode(next));
    files_.syncDirectory(folder_.directory());
  }

  void writeFile(const std::string& path, std::string_view bytes) {
    const std::unique_ptr<File> file = files_.create(path, ownerOnly);
    file->write(0, bytes);
    file->sync();
  }

  void removeUncommitted(const std::vector<StoreFile>& listing) {
    for (const StoreFile& file : listing) {
      if (!isMarker(file) && file.checkpoint > latest_) files_.remove(file.path);
    }
  }

  /// `listing` is from before the latest commit.
  void retire(const std::vector<StoreFile>& listing, const Manifest& previous) {
    std::set<std::string> kept{folder_.manifestPath(previous.number)};
    for (const Blob& blob : previous.blobs()) kept.insert(folder_.blobPath(blob));
    for (const StoreFile& file : listing) {
      if (!isMarker(file) && file.checkpoint < latest_ && !kept.contains(file.path)) {
        files_.remove(file.path);
      }
    }
  }

  FileSystem& files_;
  StateFolder folder_;
  std::unique_ptr<DirectoryLock> lock_;
  /// The number on the marker.
  std::uint64_t latest_ = 0;
  /// What the next checkpoint builds on: the latest, or the one before if that is damaged.
  std::optional<Manifest> base_;
};

Store::Store(FileSystem& files, const std::string& directory)
    : directory_(std::make_unique<Directory>(files, directory)) {}

Store::~Store() = default;

StoreContents Store::load() { return directory_->load(); }

void Store::commit(const std::vector<OperatorState>& changed,
                   const std::vector<std::string>& dropped) {
  directory_->commit(changed, dropped, false);
}

void Store::finish() { directory_->commit({}, {}, true); }

void Store::clear() { directory_->clear(); }

}  // namespace weir::detail
