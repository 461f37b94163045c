#include "io/transport/follower.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <ranges>
#include <tuple>

#include "io/text/ascii.h"
#include "io/transport/paths.h"

namespace weir::detail {
namespace {

constexpr std::size_t markBytes = 256, finishedMax = 4;

struct Neighbour {
  std::string path;
  std::uint64_t inode;
  bool rotated, compressed;
  /// The oldest is least: by time, and then as app.log.2 is older than app.log.1.
  std::pair<Timestamp, int> age;
};

Timestamp modifiedAt(const struct stat& status) { return fileTime(status.st_mtim); }

bool isRotation(const std::string& suffix) {
  return suffix.size() > 1 && !isDigit(suffix[0]) && isDigit(suffix[1]) &&
         suffix.find_first_not_of("0123456789.-_:T") == std::string::npos;
}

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
    const bool rotated = isRotation(suffix);
    const bool compressed = (suffix.ends_with(".gz") || suffix.ends_with(".bz2") ||
                             suffix.ends_with(".xz") || suffix.ends_with(".zst")) &&
                            isRotation(suffix.substr(0, suffix.rfind('.')));
    const int number = rotated && suffix.size() <= 5 ? std::stoi(suffix.substr(1)) : 0;
    all.push_back({path.parent_path() / name,
                   status.st_ino,
                   rotated,
                   compressed,
                   {modifiedAt(status), -number}});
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

bool bears(int file, const Follower::Print& print) {
  return hasAt(file, print.offset - print.tail.size(), print.tail) && hasAt(file, 0, print.head);
}

bool bears(const std::string& name, const Follower::Print& print) {
  const Descriptor file(::open(name.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  return file && bears(file.get(), print);
}

bool isAmong(const Neighbour& file, const std::vector<Follower::Print>& prints) {
  return std::ranges::any_of(prints, [&](const Follower::Print& print) {
    return print.inode == file.inode && bears(file.path, print);
  });
}

}  // namespace

int Follower::open(const std::string& name) {
  Descriptor file(::open(name.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0) return errno;
  if (!S_ISREG(status.st_mode)) return S_ISDIR(status.st_mode) ? EISDIR : ESPIPE;
  file_ = std::move(file);
  name_ = name;
  mark_.file = {status.st_ino};
  truncated_ = false;
  emptyInode_ = 0;
  return 0;
}

int Follower::openNext() {
  const std::string rotated = file_ && !truncated_ ? rotatedSuccessor() : "";
  const Print ended = mark_.file;
  for (const Neighbour& each : neighboursOf(path_)) {
    if (each.rotated) mark_.lastRotation = std::max(mark_.lastRotation, each.age.first);
    // A second later, since not every compressor keeps the fraction.
    if (each.compressed && ended.offset > 0 && !truncated_ &&
        each.age.first > mark_.modified + std::chrono::seconds(1))
      owner_.warn(each.path +
                  " is newer than what has been read, but is compressed, and so left out");
  }
  const int error = open(rotated.empty() ? path_ : rotated);
  if (error == 0 && ended.offset > 0) {
    mark_.finished.push_back(ended);
    if (mark_.finished.size() > finishedMax) mark_.finished.erase(mark_.finished.begin());
  }
  return error;
}

bool Follower::returnTo(const Mark& mark) {
  const std::optional<std::string> name = find(mark);
  if (!name || open(*name) != 0) return false;
  mark_ = {mark_.file, mark.modified, mark.lastRotation, mark.finished};
  return true;
}

/// The file itself comes first, and then a copy, as `logrotate` makes before it truncates.
std::optional<std::string> Follower::find(const Mark& mark) const {
  const auto fits = [&](const std::string& name) { return bears(name, mark.file); };
  const std::vector<Neighbour> all = neighboursOf(path_);
  // A file that was empty, or absent, is known only by having been rotated since.
  for (const Neighbour& each : all) {
    if (mark.file.offset == 0 && each.rotated && each.age.first > mark.lastRotation &&
        !isAmong(each, mark.finished))
      return each.path;
  }
  for (const Neighbour& each : all) {
    if (each.inode == mark.file.inode && fits(each.path)) return each.path;
  }
  if (mark.file.offset == 0) return std::nullopt;
  for (const Neighbour& each : std::views::reverse(all)) {
    if (each.rotated && each.age.first >= std::chrono::floor<std::chrono::seconds>(mark.modified) &&
        fits(each.path))
      return each.path;
  }
  return fits(path_) ? std::optional(path_) : std::nullopt;
}

std::string Follower::rotatedSuccessor() const {
  struct stat own{};
  if (fstat(file_.get(), &own) != 0) throw readError(name_, errno);
  const std::vector<Neighbour> all = neighboursOf(path_);
  auto after = std::ranges::find(all, own.st_ino, &Neighbour::inode);
  if (after == all.end())
    after = std::ranges::upper_bound(all, std::pair(modifiedAt(own), 0), {}, &Neighbour::age);
  for (const Neighbour& each : std::ranges::subrange(after, all.end())) {
    if (!each.rotated || each.inode == own.st_ino) continue;
    if (!isAmong(each, mark_.finished)) return each.path;
    if (each.age.first > modifiedAt(own))
      owner_.warn(each.path + " has changed after the next file was begun, and is not read again");
  }
  return "";
}

bool Follower::isSuperseded() {
  struct stat status{};
  if (stat(path_.c_str(), &status) != 0 || status.st_ino == mark_.file.inode) return false;
  // Until the new file has content, its writer may still be adding to the old one.
  if (status.st_size > 0) return true;
  if (status.st_ino == emptyInode_) return false;
  if (!rotatedSuccessor().empty()) return true;
  emptyInode_ = status.st_ino;
  return false;
}

std::size_t Follower::readOn(std::span<char> into) {
  Print& print = mark_.file;
  struct stat status{};
  fstat(file_.get(), &status);
  const ssize_t count =
      pread(file_.get(), into.data(), into.size(), static_cast<off_t>(print.offset));
  if (count < 0) throw readError(name_, errno);
  // Only afterwards does this show that the bytes belong to the same content.
  if (!bears(file_.get(), print)) {
    Mark mark = mark_;
    truncated_ = !returnTo(mark);
    if (truncated_) return 0;
    mark.file.inode = print.inode;
    mark_ = std::move(mark);
    return readOn(into);
  }
  const std::string_view bytes(into.data(), count);
  if (!bytes.empty()) mark_.modified = modifiedAt(status);
  print.offset += bytes.size();
  print.head += bytes.substr(0, markBytes - print.head.size());
  print.tail += bytes.substr(bytes.size() - std::min(markBytes, bytes.size()));
  print.tail.erase(0, print.tail.size() - std::min(markBytes, print.tail.size()));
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
