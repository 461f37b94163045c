#include "io/sink/output_locks.h"

#include <fcntl.h>

#include <filesystem>

#include "io/transport/paths.h"
#include "weir/core/key.h"

namespace weir::detail {

// A name's lock is one byte of its folder, chosen by a hash. A folder can only be locked for
// reading, which any number may do, so each job takes its lock and then looks for another's.
void OutputLocks::take(const std::string& path) {
  if (taken_.contains(path)) return;
  const std::filesystem::path place = placeOfFile(path);
  Descriptor& folder = folders_[place.parent_path()];
  if (!folder)
    folder = Descriptor(open(place.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  struct flock lock{.l_type = F_RDLCK,
                    .l_whence = SEEK_SET,
                    .l_start = static_cast<off_t>(hashKey(place.filename().string()) >> 2),
                    .l_len = 1};
  // A folder that may not be read, or whose file system has no locks, is written without one.
  if (fcntl(folder.get(), F_OFD_SETLK, &lock) != 0) return;
  lock.l_type = F_WRLCK;
  if (fcntl(folder.get(), F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK) {
    throw IoError("cannot write " + path + ": another job is writing it");
  }
  taken_.insert(path);
}

}  // namespace weir::detail
