#include "cli/folders.h"

#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <fstream>

#include "io/text/decode.h"
#include "weir/core/error.h"
#include "weir/io/detail/files.h"

namespace weir::cli {

bool isFolder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

bool isFile(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

Listing listFolder(const fs::path& folder) {
  // A job may lie in a folder with a million data files.
  constexpr std::size_t entriesMax = 10'000;
  Listing listing;
  std::error_code error, ignored;
  fs::directory_iterator entry(folder, error);
  for (std::size_t seen = 0; !error && entry != fs::directory_iterator(); entry.increment(error)) {
    listing.partial = ++seen > entriesMax;
    if (listing.partial) break;
    if (entry->path().filename().native().starts_with('.')) continue;
    if (entry->is_regular_file(ignored)) listing.files.push_back(entry->path());
    if (entry->is_directory(ignored)) listing.folders.push_back(entry->path());
  }
  const auto byName = [](const fs::path& a, const fs::path& b) { return a.native() < b.native(); };
  std::sort(listing.files.begin(), listing.files.end(), byName);
  std::sort(listing.folders.begin(), listing.folders.end(), byName);
  return listing;
}

std::string readText(const std::string& path) {
  constexpr std::size_t bytesMax = std::size_t{64} << 20;
  const std::unique_ptr<TextSource> source = decodeText(openFile(path), Encoding::Detect);
  std::string text;
  std::array<char, 16384> buffer{};
  while (const std::size_t count = source->read(buffer)) {
    text.append(buffer.data(), count);
    if (text.size() > bytesMax) throw UsageError(path + " has over 64 MiB, too much for a program");
  }
  return text;
}

void writeFile(const std::string& path, std::string_view text) {
  const std::unique_ptr<ByteSink> sink = createFile(path);
  sink->write(text);
  sink->close();
}

std::string readBytes(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw IoError("cannot read " + path + ": " + std::strerror(errno));
  return {std::istreambuf_iterator<char>(file), {}};
}

std::string stampOf(const fs::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return {};
  return path.string() + " " + std::to_string(status.st_size) + " " +
         std::to_string(status.st_mtim.tv_sec) + "." + std::to_string(status.st_mtim.tv_nsec) +
         "\n";
}

}  // namespace weir::cli
