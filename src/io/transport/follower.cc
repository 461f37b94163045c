#include "io/transport/follower.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <tuple>

#include "io/text/ascii.h"

namespace weir::detail {
namespace {

constexpr std::size_t markBytes = 256;

struct Neighbour {
  std::string path;
  std::uint64_t inode;
  bool rotated;
  /// The oldest is least: by time, and then as app.log.2 is older than app.log.1.
  std::tuple<std::int64_t, std::int64_t, int> age;
};

std::vector<Neighbour> neighboursOf(const std::filesystem::path& path) {
  const std::string base = path.filename();
  std::vector<Neighbour> all;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(
           path.has_parent_path() ? path.parent_path() : ".", ignored)) {
    struct stat status{};
    if (stat(entry.path().c_str(), &status) != 0 || !S_ISREG(status.st_mode)) continue;
    const std::string name = entry.path().filename();
    const std::string suffix = name.starts_with(base) ? name.substr(base.size()) : "";
    const bool rotated = suffix.size() > 1 && !isDigit(suffix[0]) && isDigit(suffix[1]) &&
                         suffix.find_first_not_of("0123456789.-_:T") == std::string::npos;
    const int number = rotated && suffix.size() <= 5 ? std::stoi(suffix.substr(1)) : 0;
    all.push_back({path.parent_path() / name,
                   status.st_ino,
                   rotated,
                   {status.st_mtim.tv_sec, status.st_mtim.tv_nsec, -number}});
  }
  std::ranges::sort(all, [](const Neighbour& a, const Neighbour& b) {
    return std::tie(a.age, a.path) < std::tie(b.age, b.path);
  });
  return all;
}

bool hasAt(int file, std::uint64_t offset, const std::string& bytes) {
  std::string found(bytes.size(), '\0');
  return pread(file, found.data(), found.size(), static_cast<off_t>(offset)) == std::ssize(found) &&
         found == bytes;
}

bool bears(int file, const Follower::Mark& mark) {
  return hasAt(file, mark.offset - mark.tail.size(), mark.tail) && hasAt(file, 0, mark.head);
}

}  // namespace

int Follower::open(const std::string& name) {
  Descriptor file(::open(name.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0) return errno;
  if (!S_ISREG(status.st_mode)) return S_ISDIR(status.st_mode) ? EISDIR : ESPIPE;
  file_ = std::move(file);
  name_ = name;
  mark_ = {status.st_ino};
  truncated_ = false;
  emptyInode_ = 0;
  return 0;
}

int Follower::openNext() {
  const std::string rotated = file_ && !truncated_ ? rotatedSuccessor() : "";
  return open(rotated.empty() ? path_ : rotated);
}

bool Follower::returnTo(const Mark& mark) {
  const std::optional<std::string> name = find(mark);
  return name && open(*name) == 0;
}

/// The file itself comes first, and then a copy, as `logrotate` makes before it truncates.
std::optional<std::string> Follower::find(const Mark& mark) const {
  const auto fits = [&](const std::string& name) {
    const Descriptor file(::open(name.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
    return file && bears(file.get(), mark);
  };
  const std::vector<Neighbour> all = neighboursOf(path_);
  for (const Neighbour& each : all) {
    if (each.inode == mark.inode && fits(each.path)) return each.path;
  }
  if (mark.offset == 0) return std::nullopt;
  for (auto each = all.rbegin(); each != all.rend(); ++each) {
    if (each->rotated && std::get<0>(each->age) >= mark.modified && fits(each->path))
      return each->path;
  }
  return fits(path_) ? std::optional(path_) : std::nullopt;
}

std::string Follower::rotatedSuccessor() const {
  struct stat own{};
  if (fstat(file_.get(), &own) != 0) throw readError(name_, errno);
  const std::vector<Neighbour> all = neighboursOf(path_);
  auto after = std::ranges::find(all, own.st_ino, &Neighbour::inode);
  if (after == all.end()) {
    const std::tuple age(own.st_mtim.tv_sec, own.st_mtim.tv_nsec, 0);
    after = std::ranges::upper_bound(all, age, {}, &Neighbour::age);
  }
  const auto found = std::find_if(after, all.end(), [&](const Neighbour& each) {
    return each.rotated && each.inode != own.st_ino;
  });
  return found == all.end() ? "" : found->path;
}

bool Follower::isSuperseded() {
  struct stat status{};
  if (stat(path_.c_str(), &status) != 0 || status.st_ino == mark_.inode) return false;
  // Until the new file has content, its writer may still be adding to the old one.
  if (status.st_size > 0) return true;
  if (status.st_ino == emptyInode_) return false;
  if (!rotatedSuccessor().empty()) return true;
  emptyInode_ = status.st_ino;
  return false;
}

std::size_t Follower::readOn(std::span<char> into) {
  struct stat status{};
  fstat(file_.get(), &status);
  const ssize_t count =
      pread(file_.get(), into.data(), into.size(), static_cast<off_t>(mark_.offset));
  if (count < 0) throw readError(name_, errno);
  // Only afterwards does this show that the bytes belong to the same content.
  if (!bears(file_.get(), mark_)) {
    Mark mark = mark_;
    truncated_ = !returnTo(mark);
    if (truncated_) return 0;
    mark.inode = mark_.inode;
    mark_ = std::move(mark);
    return readOn(into);
  }
  const std::string_view bytes(into.data(), count);
  if (!bytes.empty()) mark_.modified = status.st_mtim.tv_sec;
  mark_.offset += bytes.size();
  mark_.head += bytes.substr(0, markBytes - mark_.head.size());
  mark_.tail += bytes.substr(bytes.size() - std::min(markBytes, bytes.size()));
  mark_.tail.erase(0, mark_.tail.size() - std::min(markBytes, mark_.tail.size()));
  return bytes.size();
}

std::optional<std::size_t> Follower::read(std::span<char> into) {
  std::size_t count = truncated_ ? 0 : readOn(into);
  if (count > 0) return count;
  if (truncated_) return std::nullopt;
  if (!isSuperseded()) return 0;
  count = readOn(into);
  return count > 0 ? std::optional(count) : std::nullopt;
}

}  // namespace weir::detail
