#include "io/sink/output_locks.h"

#include <fcntl.h>

#include <filesystem>

#include "weir/core/key.h"

namespace weir::detail {
namespace {

namespace fs = std::filesystem;

/// A name's lock is one byte of its folder, chosen by a hash.
struct flock lockOf(const fs::path& place, short type) {
  return {.l_type = type,
          .l_whence = SEEK_SET,
          .l_start = static_cast<off_t>(hashKey(place.filename().string()) >> 2),
          .l_len = 1};
}

}  // namespace

// A folder can only be locked for reading, which any number may do, so each job takes its lock and
// then looks for another's.
bool OutputLocks::take(const std::string& place) {
  if (!held_.insert(place).second) {
    std::erase(latest_, place);
    return true;
  }
  const std::string name = fs::path(place).parent_path();
  Folder& folder = folders_[name];
  ++folder.names;
  if (!folder.descriptor)
    folder.descriptor = Descriptor(open(name.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  struct flock own = lockOf(place, F_RDLCK), other = lockOf(place, F_WRLCK);
  // A folder that may not be read, or whose file system has no locks, is written without one.
  if (fcntl(folder.descriptor.get(), F_OFD_SETLK, &own) != 0 ||
      fcntl(folder.descriptor.get(), F_OFD_GETLK, &other) != 0 || other.l_type == F_UNLCK) {
    return true;
  }
  release(place);
  return false;
}

bool OutputLocks::takeOneOfMany(const std::string& place) {
  if (held_.contains(place)) return true;
  if (!take(place)) return false;
  if (latest_.empty() && held_.size() <= firstNamesMax && folders_.size() <= firstFoldersMax)
    return true;
  latest_.push_back(place);
  if (latest_.size() > latestNamesMax) {
    release(latest_.front());
    latest_.pop_front();
  }
  return true;
}

void OutputLocks::release(const std::string& place) {
  const auto folder = folders_.find(fs::path(place).parent_path());
  struct flock lock = lockOf(place, F_UNLCK);
  fcntl(folder->second.descriptor.get(), F_OFD_SETLK, &lock);
  if (--folder->second.names == 0) folders_.erase(folder);
  held_.erase(place);
}

}  // namespace weir::detail
