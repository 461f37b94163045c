#include "io/sink/replacement.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/xattr.h>

#include <array>
#include <cerrno>
#include <vector>

#include "io/sink/file_names.h"
#include "io/transport/descriptor.h"
#include "io/transport/written_file.h"
#include "weir/store/file_system.h"

namespace weir::detail {
namespace {

bool copyAccessList(const std::string& from, const Descriptor& to) {
  constexpr const char* name = "system.posix_acl_access";
  std::array<char, 4096> list;
  const ssize_t size = getxattr(from.c_str(), name, list.data(), list.size());
  if (size >= 0) return fsetxattr(to.get(), name, list.data(), size, 0) == 0;
  if (errno == ERANGE) return false;
  // A new file may have inherited one from its folder.
  fremovexattr(to.get(), name);
  return true;
}

}  // namespace

void createSuccessor(const std::string& path, const std::string& target) {
  FileSystem& files = systemFileSystem();
  files.remove(path);
  const bool exists = files.status(target).kind == FileStatus::Kind::Regular;
  files.create(path, exists ? std::optional(0600U) : std::nullopt);
}

bool makeLike(const std::string& path, const std::string& target) {
  struct stat wanted{}, own{};
  if (stat(target.c_str(), &wanted) != 0) return true;
  if (wanted.st_nlink > 1) return false;
  const Descriptor file(open(path.c_str(), O_RDONLY | O_NOFOLLOW | O_CLOEXEC));
  if (!file || fstat(file.get(), &own) != 0) return false;
  const bool sameOwner = own.st_uid == wanted.st_uid && own.st_gid == wanted.st_gid;
  const mode_t permissions = wanted.st_mode & 0777;
  return (sameOwner || fchown(file.get(), wanted.st_uid, wanted.st_gid) == 0) &&
         copyAccessList(target, file) &&
         (fchmod(file.get(), permissions) == 0 || (own.st_mode & 0777) == permissions);
}

void cutBack(const std::string& path, std::uint64_t bytes) {
  if (systemFileSystem().status(path).size > bytes &&
      truncate(path.c_str(), static_cast<off_t>(bytes)) != 0) {
    throw writeError(path, errno);
  }
}

void appendContent(const std::string& from, const std::string& to, std::uint64_t offset) {
  const std::unique_ptr<File> source = systemFileSystem().openToRead(from);
  const std::unique_ptr<ByteSink> sink = openOutput(to, Opening::Keep, Compression::None);
  std::vector<char> bytes(std::size_t{256} << 10);
  while (const std::size_t size = source->read(offset, bytes)) {
    sink->write({bytes.data(), size});
    offset += size;
  }
  sink->close();
}

void takeContent(const std::string& target, const std::string& aside, bool isOpen) {
  FileSystem& files = systemFileSystem();
  const std::string fresh = scratchPath(target);
  createSuccessor(fresh, target);
  try {
    if (!isOpen && makeLike(fresh, target)) {
      files.rename(target, aside);
      return files.rename(fresh, target);
    }
    appendContent(target, fresh);
    files.rename(fresh, aside);
  } catch (const IoError&) {
    files.remove(fresh);
    throw;
  }
  cutBack(target, 0);
}

void replaceContent(const std::string& from, const std::string& target) {
  if (makeLike(from, target)) return systemFileSystem().rename(from, target);
  cutBack(target, 0);
  appendContent(from, target);
  systemFileSystem().remove(from);
}

}  // namespace weir::detail
