#include "io/sink/file_names.h"

#include <sys/stat.h>

#include <algorithm>
#include <charconv>

#include "store/paths.h"
#include "weir/core/error.h"

namespace weir::detail {
namespace {

constexpr std::size_t digitsMin = 6;

std::size_t startOfName(const std::string& path) { return path.rfind('/') + 1; }

std::string beside(std::string path, const char* ending) {
  return path.insert(startOfName(path), ".") + ending;
}

}  // namespace

std::string hiddenPath(const std::string& path) { return beside(path, ".weir-tmp"); }
std::string earlierPath(const std::string& path) { return beside(path, ".weir-old"); }
std::string scratchPath(const std::string& path) { return beside(path, ".weir-new"); }
std::string spentPath(const std::string& path) { return beside(path, ".weir-read"); }

std::string vacantPath(const std::string& path) {
  std::string vacant = path;
  struct stat status{};
  for (int number = 2; lstat(vacant.c_str(), &status) == 0; ++number)
    vacant = path + '.' + std::to_string(number);
  return vacant;
}

FileSeries::FileSeries(const std::string& pattern) {
  const std::size_t name = startOfName(pattern), number = pattern.find("{}");
  if (number == std::string::npos || number < name || number != pattern.rfind("{}")) {
    throw UsageError("cannot roll " + pattern +
                     ": the file's name needs one {} for its number, as in out/part-{}.csv");
  }
  folder_ = pattern.substr(0, name);
  prefix_ = pattern.substr(name, number - name);
  suffix_ = pattern.substr(number + 2);
}

std::string FileSeries::directory() const { return directoryOf(path(0)); }

std::string FileSeries::path(std::uint64_t number) const {
  std::string digits = std::to_string(number);
  digits.insert(0, digitsMin - std::min(digitsMin, digits.size()), '0');
  return folder_ + prefix_ + digits + suffix_;
}

FileSeries::Present FileSeries::find(FileSystem& files) const {
  Present present;
  for (const std::string& name : files.list(directory())) {
    // What lies between the prefix and the suffix, if the name has `before` and `after` more.
    const auto numberIn = [&](std::size_t before, std::size_t after) {
      before += prefix_.size();
      after += suffix_.size();
      std::uint64_t number = 0;
      if (name.size() > before + after) {
        std::from_chars(name.data() + before, name.data() + name.size() - after, number);
      }
      return number;
    };
    if (const auto n = numberIn(0, 0); folder_ + name == path(n)) present.visible.insert(n);
    if (const auto n = numberIn(1, hiddenPath("").size() - 1); folder_ + name == hidden(n)) {
      present.hidden.insert(n);
    }
  }
  return present;
}

void FileSeries::expectNone(FileSystem& files) const {
  const Present present = find(files);
  if (!present.visible.empty()) throwForeign(path(*present.visible.begin()));
  if (!present.hidden.empty()) throwForeign(hidden(*present.hidden.begin()));
}

void FileSeries::reveal(FileSystem& files, std::uint64_t number) const {
  if (files.status(path(number)).kind != FileStatus::Kind::Missing) throwForeign(path(number));
  files.rename(hidden(number), path(number));
}

void throwForeign(const std::string& path) {
  throw StateError(path +
                   " is left from another run, and rolling files are never replaced: move or "
                   "remove that run's files, or write under another name");
}

}  // namespace weir::detail
