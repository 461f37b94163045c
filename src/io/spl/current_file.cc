#include "io/spl/current_file.h"

#include <cerrno>
#include <utility>

#include "io/transport/descriptor.h"
#include "io/transport/paths.h"
#include "io/transport/written_file.h"
#include "store/paths.h"
#include "weir/store/file_system.h"

namespace weir::detail {

template <class Action>
void CurrentFile::attempt(Action action) {
  try {
    action();
  } catch (const IoError& error) {
    if (!output_.ignoreWriteErrors || owner_.region() != nullptr) throw;
    owner_.warn(error.what());
  }
}

bool CurrentFile::holdsText() const {
  // A compressed stream has bytes even if it is empty.
  if (!output_.append && output_.compression != Compression::None) return false;
  return !path_.empty() && !isStream(path_) && systemFileSystem().status(path_).size > 0;
}

void CurrentFile::open(std::string path) {
  owner_.warn(makeFolderOf(path));
  sink_ = openOutput(path, output_.append ? Opening::Keep : Opening::Empty, output_.compression);
  path_ = std::move(path);
}

void CurrentFile::write(std::string_view bytes) {
  if (bytes.empty()) return;
  if (!sink_) sink_ = openOutput(path_, Opening::Keep, output_.compression);
  attempt([&] { sink_->write(bytes); });
}

void CurrentFile::suspend() {
  if (const std::unique_ptr<ByteSink> sink = std::move(sink_)) attempt([&] { sink->close(); });
}

std::string CurrentFile::end() {
  if (owner_.region() != nullptr) makeDurable();
  suspend();
  std::string place = destination();
  owner_.warn(makeFolderOf(place));
  try {
    if (place != path_) moveFile(path_, place);
  } catch (const IoError& error) {
    // The file is whole where it is.
    owner_.warn(error.what());
    place = path_;
  }
  path_.clear();
  return place;
}

void CurrentFile::makeDurable() {
  if (path_.empty() || !sink_ || isStream(path_)) return;
  // A compressed file can be cut back only to the end of a stream.
  suspend();
  FileSystem& files = systemFileSystem();
  files.openToWrite(path_)->sync();
  files.syncDirectory(directoryOf(path_));
  durableBytes_ = files.status(path_).size;
}

void CurrentFile::reset(Checkpoint& checkpoint) {
  abandon();
  checkpoint >> path_ >> durableBytes_;
  if (path_.empty() || isStream(path_)) return;
  FileSystem& files = systemFileSystem();
  const auto exists = [&](const std::string& path) {
    return files.status(path).kind == FileStatus::Kind::Regular;
  };
  // It may have ended since the checkpoint.
  if (!exists(path_) && exists(destination())) moveFile(destination(), path_);
  if (!exists(path_) || files.status(path_).size < durableBytes_) {
    throw StateError("cannot go on writing " + path_ + ": it no longer has the " +
                     std::to_string(durableBytes_) +
                     " bytes that were written; put the file back, or start afresh");
  }
  if (truncate(path_.c_str(), static_cast<off_t>(durableBytes_)) != 0)
    throw writeError(path_, errno);
}

void CurrentFile::abandon() {
  sink_.reset();
  path_.clear();
}

std::string CurrentFile::destination() const {
  if (output_.moveToDirectory.empty() || isStream(path_)) return path_;
  return placeIn(pathWithin(output_.directory, output_.moveToDirectory), path_);
}

}  // namespace weir::detail
