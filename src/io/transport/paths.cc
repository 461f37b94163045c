// What can be learnt about a path, and done with it, without reading or writing its bytes.

#include "io/transport/paths.h"
#include "io/text/classic_locale.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <filesystem>

#include "io/transport/descriptor.h"
#include "weir/io/detail/files.h"

namespace weir {
namespace {

namespace fs = std::filesystem;

bool permits(const fs::path& path, int mode) {
  return faccessat(AT_FDCWD, path.c_str(), mode, AT_EACCESS) == 0;
}

/// True for a link too, wherever it leads.
bool isPresent(const fs::path& path) {
  struct stat status{};
  return lstat(path.c_str(), &status) == 0;
}

bool isDirectory(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

bool hasWildcard(const std::string& text) { return text.find_first_of("*?[") != std::string::npos; }

fs::path orCurrent(const fs::path& folder) { return folder.empty() ? "." : folder; }

/// The folder that a glob spells out.
fs::path fixedFolderOf(const fs::path& pattern) {
  fs::path folder = pattern.parent_path();
  while (hasWildcard(folder) && !isPresent(folder)) folder = folder.parent_path();
  return folder;
}

/// Adds the entries of `folder` that `name`, one component of a pattern, stands for.
void addMatches(const fs::path& folder, const fs::path& name, std::vector<fs::path>& matches) {
  if (isPresent(folder / name)) {
    matches.push_back(folder / name);
    return;
  }
  // Passing over a folder that is closed to us would lose its files without a word.
  if (errno == EACCES) throw detail::readError(orCurrent(folder), EACCES);
  if (!hasWildcard(name) || !isDirectory(orCurrent(folder))) return;
  const ClassicLocale classic;
  std::error_code error;
  for (fs::directory_iterator entry(orCurrent(folder), error), end; !error && entry != end;
       entry.increment(error)) {
    const fs::path found = entry->path().filename();
    if (fnmatch(name.c_str(), found.c_str(), FNM_PERIOD) == 0) matches.push_back(folder / found);
  }
  if (error) throw detail::readError(orCurrent(folder), error.value());
}

std::vector<fs::path> filesAndFolders(const fs::path& pattern) {
  std::vector<fs::path> matches(1);
  for (const fs::path& name : pattern) {
    for (const fs::path& folder : std::exchange(matches, {})) addMatches(folder, name, matches);
  }
  return matches;
}

std::vector<std::string> expand(const std::string& pattern) {
  std::vector<fs::path> matches = filesAndFolders(pattern);
  std::erase_if(matches, isDirectory);
  std::vector<std::string> files(matches.begin(), matches.end());
  std::sort(files.begin(), files.end());
  return files;
}

/// Where a file that does not exist would be created: a dangling link creates its target.
fs::path creationPath(fs::path path) {
  constexpr int linksMax = 40;
  for (int links = 0; links < linksMax; ++links) {
    std::error_code error;
    const fs::path target = fs::read_symlink(path, error);
    if (error) break;
    path = path.parent_path() / target;
  }
  return path;
}

std::string identityOf(const struct stat& status) {
  return std::to_string(status.st_dev) + ":" + std::to_string(status.st_ino);
}

/// Makes a file's bytes or a folder's names durable, if its file system can.
std::error_code syncPath(const fs::path& path) {
  const detail::Descriptor opened(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  // A folder that may be written but not read cannot be synced alone.
  if (!opened && errno == EACCES) {
    sync();
    return {};
  }
  if (opened && (fsync(opened.get()) == 0 || errno == EINVAL)) return {};
  return {errno, std::generic_category()};
}

}  // namespace

Timestamp detail::fileTime(const timespec& time) {
  constexpr std::int64_t secondsMax = 9'000'000'000;
  const std::chrono::seconds seconds(
      std::clamp<std::int64_t>(time.tv_sec, -secondsMax, secondsMax));
  return Timestamp(seconds + Duration(time.tv_nsec));
}

void detail::checkReadable(const std::string& path) {
  if (isDirectory(path)) throw readError(path, EISDIR);
  if (!permits(path, R_OK)) throw readError(path, errno);
}

bool detail::isGlob(const std::string& pattern) {
  return hasWildcard(pattern) && !isPresent(pattern);
}

bool detail::matchesNothing(const std::string& pattern) {
  if (isGlob(pattern)) return expand(pattern).empty();
  return pattern != "-" && !permits(pattern, F_OK) && errno == ENOENT;
}

IoError detail::noMatchError(const std::string& pattern) {
  if (!isGlob(pattern)) return readError(pattern, ENOENT);
  return IoError("cannot read " + pattern + ": no file matches the pattern");
}

std::vector<std::string> detail::matchFiles(const std::string& pattern) {
  if (isDirectory(pattern)) return expand(fs::path(pattern) / "*");
  const fs::path folder = fixedFolderOf(pattern);
  if (!isDirectory(orCurrent(folder))) throw readError(folder, ENOENT);
  return expand(pattern);
}

AwaitedFiles detail::awaitedFile(const std::string& path, bool mayBeOwn) {
  const auto includes = [path](const FileUse& use) { return use.identity == fileIdentity(path); };
  return {path, includes, mayBeOwn};
}

AwaitedFiles detail::awaitedMatches(const std::string& pattern) {
  const auto includes = [pattern](const FileUse& use) {
    const fs::path glob = isDirectory(pattern) ? fs::path(pattern) / "*" : fs::path(pattern);
    for (const std::string& file : expand(glob)) {
      if (fileIdentity(file) == use.identity) return true;
    }
    const fs::path name = creationPath(use.path).filename();
    const ClassicLocale classic;
    const bool named =
        name == glob.filename() || fnmatch(glob.filename().c_str(), name.c_str(), FNM_PERIOD) == 0;
    const auto holdsIt = [&](const fs::path& folder) { return liesIn(folder, use.path); };
    return named && std::ranges::any_of(filesAndFolders(glob.parent_path()), holdsIt);
  };
  return {pattern, includes};
}

bool detail::liesIn(const std::string& folder, const std::string& path) {
  std::error_code ignored;
  return path != "-" &&
         fs::equivalent(orCurrent(folder), orCurrent(creationPath(path).parent_path()), ignored);
}

std::string detail::nameInGlob(const std::string& path, const std::string& pattern) {
  const fs::path whole = path;
  auto part = whole.begin();
  for (const fs::path& fixed : fs::path(pattern)) {
    if (std::next(part) == whole.end() || *part != fixed) break;
    ++part;
  }
  fs::path name;
  for (; part != whole.end(); ++part) name /= *part;
  return name;
}

bool detail::wouldMatch(const std::string& pattern, const std::string& name) {
  const fs::path folder = fixedFolderOf(pattern);
  if (!isGlob(pattern) || !isDirectory(orCurrent(folder))) return false;
  const std::string rest = nameInGlob(pattern, folder);
  const ClassicLocale classic;
  return fnmatch(rest.c_str(), name.c_str(), FNM_PATHNAME | FNM_PERIOD) == 0;
}

std::string detail::placeOfFile(const std::string& path) {
  std::error_code error;
  const fs::path place = fs::weakly_canonical(fs::absolute(creationPath(path)), error);
  if (error) throw writeError(path, error.value());
  return place;
}

bool detail::canReplace(const std::string& place) {
  constexpr std::size_t addedBytesMax = 16;
  const fs::path path = place;
  struct statx status{};
  const bool isMounted = statx(AT_FDCWD, place.c_str(), 0, 0, &status) == 0 &&
                         (status.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0;
  return !isMounted && permits(path.parent_path(), W_OK | X_OK) &&
         path.filename().string().size() + addedBytesMax <= NAME_MAX;
}

bool detail::isStream(const std::string& path) {
  return path == "/dev/stdout" || path == "/dev/stderr" || path.starts_with("/dev/fd/") ||
         path.starts_with("/proc/self/fd/") || fileIdentity(path).empty();
}

std::string detail::pathWithin(const std::string& directory, const std::string& path) {
  return path == "-" || path.empty() ? path : (fs::path(directory) / path).string();
}

std::string detail::placeIn(const std::string& directory, const std::string& path) {
  return fs::path(directory) / fs::path(path).filename();
}

std::string detail::makeFolderOf(const std::string& path) {
  const fs::path folder = fs::path(path).parent_path();
  if (mkdir(folder.c_str(), 0777) != 0) return {};
  return "created the folder " + folder.string() + ", which was missing";
}

void detail::moveFile(const std::string& from, const std::string& to) {
  std::error_code error;
  fs::rename(from, to, error);
  if (error == std::errc::cross_device_link) {
    const fs::path target = to;
    const fs::path hidden = target.parent_path() / ('.' + target.filename().string() + ".weir-tmp");
    fs::copy_file(from, hidden, fs::copy_options::overwrite_existing, error);
    // A power cut must not find the original removed and the copy still in memory.
    if (!error) error = syncPath(hidden);
    if (!error) fs::rename(hidden, target, error);
    if (std::error_code ignored; error) fs::remove(hidden, ignored);
    if (!error) error = syncPath(orCurrent(target.parent_path()));
    if (!error) fs::remove(from, error);
  }
  if (error) throw IoError("cannot move " + from + " to " + to + ": " + error.message());
}

std::vector<std::string> findFiles(const std::string& pattern) {
  if (pattern == "-") return {pattern};
  std::vector<std::string> files = detail::isGlob(pattern) ? expand(pattern) : std::vector{pattern};
  if (files.empty()) throw detail::noMatchError(pattern);
  for (const std::string& file : files) detail::checkReadable(file);
  return files;
}

void checkWritable(const std::string& path) {
  if (path == "-") return;
  if (isDirectory(path)) throw detail::writeError(path, EISDIR);
  if (permits(path, W_OK)) return;
  if (errno != ENOENT || path.empty()) throw detail::writeError(path, errno);
  const fs::path folder = orCurrent(creationPath(path).parent_path());
  if (permits(folder, W_OK | X_OK)) return;
  if (errno != ENOENT) throw detail::writeError(path, errno);
  throw IoError("cannot write " + path + ": the folder " + folder.string() + " does not exist");
}

std::string fileIdentity(const std::string& path) {
  if (path == "-") return {};
  struct stat status{};
  if (stat(path.c_str(), &status) == 0) return S_ISREG(status.st_mode) ? identityOf(status) : "";
  const fs::path future = creationPath(path);
  if (stat(orCurrent(future.parent_path()).c_str(), &status) == 0) {
    return identityOf(status) + "/" + future.filename().string();
  }
  std::error_code ignored;
  return fs::weakly_canonical(fs::absolute(future, ignored), ignored);
}

std::string inputIdentity(const std::string& path) {
  return fileIdentity(path == "-" ? "/dev/stdin" : path);
}

std::string outputIdentity(const std::string& path) {
  return fileIdentity(path == "-" ? "/dev/stdout" : path);
}

}  // namespace weir
