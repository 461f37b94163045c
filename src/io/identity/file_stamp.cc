#include "io/identity/file_stamp.h"

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <utility>

#include "io/transport/paths.h"

namespace weir::detail {

FileStamp stampOf(const struct stat& status) {
  using namespace std::chrono_literals;
  const Duration resolution = status.st_ctim.tv_nsec == 0 ? 2000ms : 20ms;
  return {status.st_ino, static_cast<std::uint64_t>(status.st_size), fileTime(status.st_mtim),
          fileTime(status.st_ctim) <= std::chrono::system_clock::now() - resolution};
}

std::string versionOf(const struct stat& status) {
  if (!S_ISREG(status.st_mode) || !stampOf(status).reliable) return {};
  return std::to_string(status.st_ino) + " " + std::to_string(status.st_size) + " " +
         std::to_string(status.st_mtim.tv_sec) + "." + std::to_string(status.st_mtim.tv_nsec) +
         " " + std::to_string(fileTime(status.st_ctim).time_since_epoch().count());
}

std::optional<ListedFile> listFile(std::string path, std::string name) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return ListedFile{std::move(path), std::move(name), stampOf(status), fileTime(status.st_ctim)};
}

std::vector<ListedFile> listFilesBeside(const std::string& path) {
  const std::string folder = path.substr(0, path.rfind('/') + 1);
  std::vector<ListedFile> files;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder + ".", ignored)) {
    const std::string beside = folder + entry.path().filename().string();
    if (std::optional<ListedFile> file = listFile(beside, beside))
      files.push_back(std::move(*file));
  }
  std::ranges::sort(files, {}, &ListedFile::path);
  return files;
}

bool listSameFiles(const std::vector<ListedFile>& a, const std::vector<ListedFile>& b) {
  return std::ranges::equal(a, b, [](const ListedFile& one, const ListedFile& other) {
    return one.path == other.path && one.stamp.inode == other.stamp.inode;
  });
}

bool isWithin(Timestamp time, Duration span) {
  return std::chrono::abs(std::chrono::system_clock::now() - std::max(time, Timestamp())) < span;
}

}  // namespace weir::detail
