#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>
#include <utility>

#include "weir/core/error.h"
#include "weir/store/file_system.h"

namespace weir {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const char* verb, const std::string& path, int cause = errno) {
  throw IoError(std::string("cannot ") + verb + " " + path + ": " +
                std::generic_category().message(cause));
}

/// Repeats a system call that a signal has interrupted.
template <class Call>
auto uninterrupted(const Call& call) {
  auto result = call();
  while (result < 0 && errno == EINTR) result = call();
  return result;
}

int openPath(const std::string& path, int flags, unsigned permissions = 0) {
  return uninterrupted(
      [&] { return ::open(path.c_str(), flags | O_CLOEXEC | O_NOCTTY, permissions); });
}

class SystemFile final : public File {
 public:
  SystemFile(std::string path, int descriptor) : path_(std::move(path)), descriptor_(descriptor) {}
  SystemFile(const SystemFile&) = delete;
  SystemFile& operator=(const SystemFile&) = delete;
  ~SystemFile() override { ::close(descriptor_); }

  int descriptor() const { return descriptor_; }

  std::size_t read(std::uint64_t offset, std::span<char> into) override {
    std::size_t done = 0;
    while (done < into.size()) {
      const ssize_t count = uninterrupted([&] {
        return pread(descriptor_, &into[done], into.size() - done,
                     static_cast<off_t>(offset + done));
      });
      if (count < 0) fail("read", path_);
      if (count == 0) break;
      done += count;
    }
    return done;
  }

  void write(std::uint64_t offset, std::string_view bytes) override {
    while (!bytes.empty()) {
      const ssize_t count = uninterrupted([&] {
        return pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
      });
      if (count < 0) fail("write", path_);
      offset += count;
      bytes.remove_prefix(count);
    }
  }

  void sync() override {
    if (uninterrupted([&] { return fsync(descriptor_); }) != 0) fail("sync", path_);
  }

 private:
  std::string path_;
  int descriptor_;
};

std::unique_ptr<SystemFile> openOrFail(const char* verb, const std::string& path, int flags,
                                       unsigned permissions = 0) {
  const int descriptor = openPath(path, flags, permissions);
  if (descriptor < 0) fail(verb, path);
  return std::make_unique<SystemFile>(path, descriptor);
}

class SystemLock final : public DirectoryLock {
 public:
  explicit SystemLock(std::unique_ptr<SystemFile> directory) : directory_(std::move(directory)) {}
  // Closing is not enough while a child that the host has forked shares the descriptor.
  ~SystemLock() override { flock(directory_->descriptor(), LOCK_UN); }

 private:
  std::unique_ptr<SystemFile> directory_;
};

class SystemFileSystem final : public FileSystem {
 public:
  FileStatus status(const std::string& path) override {
    struct stat found{};
    if (stat(path.c_str(), &found) != 0) {
      if (errno == ENOENT) return {};
      fail("find", path);
    }
    using enum FileStatus::Kind;
    const auto kind = S_ISREG(found.st_mode) ? Regular : S_ISDIR(found.st_mode) ? Directory : Other;
    return {kind, static_cast<std::uint64_t>(found.st_size), found.st_mode & 0777U};
  }

  std::string followLinks(const std::string& path) override {
    constexpr int linksMax = 40;
    fs::path reached = path;
    for (int links = 0; links < linksMax; ++links) {
      std::error_code noLink;
      const fs::path target = fs::read_symlink(reached, noLink);
      if (noLink) return reached;
      reached = reached.parent_path() / target;
    }
    fail("find", path, ELOOP);
  }

  std::vector<std::string> list(const std::string& directory) override {
    std::vector<std::string> names;
    std::error_code error;
    for (fs::directory_iterator entry(directory, error), end; !error && entry != end;
         entry.increment(error)) {
      names.push_back(entry->path().filename());
    }
    if (error) fail("list", directory, error.value());
    return names;
  }

  std::unique_ptr<File> openToRead(const std::string& path) override {
    return openOrFail("read", path, O_RDONLY);
  }

  std::unique_ptr<File> openToWrite(const std::string& path) override {
    return openOrFail("write", path, O_WRONLY);
  }

  std::unique_ptr<File> create(const std::string& path,
                               std::optional<unsigned> permissions) override {
    auto file = openOrFail("create", path, O_WRONLY | O_CREAT | O_EXCL, permissions.value_or(0666));
    // The umask may have taken some away. A file system that has no permissions refuses.
    if (permissions && fchmod(file->descriptor(), *permissions) != 0 && errno != EPERM &&
        errno != ENOTSUP) {
      fail("set the permissions of", path);
    }
    return file;
  }

  void rename(const std::string& from, const std::string& to) override {
    if (std::rename(from.c_str(), to.c_str()) == 0) return;
    const int cause = errno;
    fail("rename", from + " to " + to, cause);
  }

  void remove(const std::string& path) override {
    if (unlink(path.c_str()) != 0 && errno != ENOENT) fail("remove", path);
  }

  void createDirectory(const std::string& path) override {
    if (mkdir(path.c_str(), 0700) != 0 && errno != EEXIST) fail("create", path);
  }

  // A directory that we may enter but not read cannot be synced, nor can one on some file systems.
  // Neither is a failure of the disk, and there is nothing else to try.
  void syncDirectory(const std::string& path) override {
    const int descriptor = openPath(path, O_RDONLY | O_DIRECTORY);
    if (descriptor < 0 && errno == EACCES) return;
    if (descriptor < 0) fail("sync", path);
    const SystemFile closer(path, descriptor);
    if (uninterrupted([&] { return fsync(descriptor); }) != 0 && errno != EINVAL) {
      fail("sync", path);
    }
  }

  // Unlike a POSIX record lock, this one also keeps out other threads.
  std::unique_ptr<DirectoryLock> tryLock(const std::string& directory) override {
    auto opened = openOrFail("lock", directory, O_RDONLY | O_DIRECTORY);
    if (flock(opened->descriptor(), LOCK_EX | LOCK_NB) == 0) {
      return std::make_unique<SystemLock>(std::move(opened));
    }
    if (errno != EWOULDBLOCK) fail("lock", directory);
    return nullptr;
  }
};

}  // namespace

FileSystem& systemFileSystem() {
  static SystemFileSystem files;
  return files;
}

}  // namespace weir
