// The cache is a folder with these entries, and any others are left alone:
//
//   job-KEY          an executable, whose time is that of its last use. It appears by a rename
//   inputs-KEY       the user's files that a job's last build read. Their stamps are in its key
//   failed-KEY       the sources and logs of a build that the C++ compiler refused
//   building-XXXXXX  a build in progress
//   lock             a build locks one byte of it, chosen by its key

#include "cli/cache.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <optional>

#include "cli/folders.h"
#include "cli/native_build.h"
#include "weir/store/file_system.h"

namespace weir::cli {
namespace {

using namespace std::chrono_literals;
using detail::Descriptor;

constexpr std::uintmax_t cacheBytesMax = std::uintmax_t{256} << 20;
constexpr std::size_t keyDigits = 32;

fs::path folderNamedBy(const char* variable) {
  const char* value = std::getenv(variable);
  return value == nullptr ? "" : value;
}

bool prepare(const fs::path& folder) {
  std::error_code ignored;
  fs::create_directories(folder.parent_path(), ignored);
  mkdir(folder.c_str(), 0700);
  return isFolder(folder) && access(folder.c_str(), W_OK | X_OK) == 0;
}

fs::path cacheFolder() {
  if (const fs::path chosen = folderNamedBy("WEIR_CACHE"); !chosen.empty()) {
    if (prepare(fs::absolute(chosen))) return fs::absolute(chosen);
    throw IoError("WEIR_CACHE is " + chosen.string() + ", which is no folder that can be written");
  }
  for (const fs::path& base : {folderNamedBy("XDG_CACHE_HOME"), folderNamedBy("HOME") / ".cache"}) {
    if (base.is_absolute() && prepare(base / "weir/jobs")) return base / "weir/jobs";
  }
  // Anyone may have made a folder of this name, and what is in it gets run.
  fs::path shared = spl::temporaryFolder() + "/weir-cache-" + std::to_string(geteuid());
  struct stat status{};
  if (prepare(shared) && lstat(shared.c_str(), &status) == 0 && S_ISDIR(status.st_mode) &&
      status.st_uid == geteuid() && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0) {
    return shared;
  }
  throw IoError("there is no folder to build the job in: name one in WEIR_CACHE");
}

XXH128_hash_t hashOf(const compiler::GeneratedCode& code, const NativeBuild& native,
                     const Toolchain& toolchain) {
  std::string all = toolchain.identity() + '\0' + code.prelude + '\0' + joined(native.linkFlags);
  for (const auto& piece : code.pieces) all.append(1, '\0').append(piece.text);
  for (const Unit& unit : native.units) all.append(1, '\0').append(unit.text + joined(unit.flags));
  return XXH3_128bits(all.data(), all.size());
}

std::string keyOf(XXH128_hash_t hash) {
  std::array<char, keyDigits + 1> text{};
  std::snprintf(text.data(), text.size(), "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
  return text.data();
}

/// `inputs` are paths, each ending in a NUL.
fs::path executableFor(const fs::path& folder, XXH128_hash_t code, std::string_view inputs) {
  Words paths;
  addWords(paths, inputs, '\0');
  std::string all = keyOf(code);
  for (const std::string& path : paths) all += stampOf(path);
  return folder / ("job-" + keyOf(XXH3_128bits(all.data(), all.size())));
}

/// Whether the executable is there. It then counts as just used.
bool use(const fs::path& executable) {
  utimensat(AT_FDCWD, executable.c_str(), nullptr, 0);
  return access(executable.c_str(), X_OK) == 0;
}

/// Waits for any other build of the key. Where locks do not work, the work is only done twice.
Descriptor lockBuild(const fs::path& folder, XXH128_hash_t hash) {
  Descriptor file(open((folder / "lock").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
  const struct flock byte{
      .l_type = F_WRLCK, .l_start = static_cast<off_t>(hash.low64 >> 34), .l_len = 1};
  fcntl(file.get(), F_SETLKW, &byte);
  return file;
}

bool isNamed(const fs::path& path, std::string_view prefix, std::size_t further) {
  const std::string name = path.filename();
  return name.starts_with(prefix) && name.size() == prefix.size() + further;
}

std::uintmax_t bytesIn(const fs::path& path) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (!error) return size;
  std::uintmax_t sum = 0;
  for (const fs::path& file : listFolder(path).files) sum += bytesIn(file);
  return sum;
}

/// Removes what was used longest ago, and what a power cut has left behind.
void trim(const fs::path& folder) {
  std::error_code ignored;
  const auto now = fs::file_time_type::clock::now();
  std::vector<std::pair<fs::file_time_type::duration, fs::path>> byAge;
  for (const fs::path& path : fs::directory_iterator(folder, ignored)) {
    std::error_code gone;
    const fs::file_time_type time = fs::last_write_time(path, gone);
    if (gone) continue;
    if (isNamed(path, "building-", 6) && now - time > 24h) fs::remove_all(path, ignored);
    if (isNamed(path, "job-", keyDigits) || isNamed(path, "failed-", keyDigits) ||
        isNamed(path, "inputs-", keyDigits)) {
      byAge.emplace_back(now - time, path);
    }
  }
  std::sort(byAge.begin(), byAge.end());
  std::uintmax_t kept = 0;
  for (const auto& [age, path] : byAge) {
    kept += bytesIn(path);
    if (kept > cacheBytesMax && age > 1min) fs::remove_all(path, ignored);
  }
}

}  // namespace

fs::path cachedExecutable(const compiler::GeneratedCode& code, const BuildOptions& options) {
  const Toolchain toolchain(options);
  const fs::path folder = cacheFolder();
  std::optional<spl::ScratchFolder> scratch;
  NativeBuild native;
  // Nothing tells what a template's output depends on, so they run each time.
  if (!code.nativeUnits.empty())
    native = prepareNativeBuild(code, toolchain, scratch.emplace(folder / "building-"));
  const XXH128_hash_t hash = hashOf(code, native, toolchain);
  const fs::path list = folder / ("inputs-" + keyOf(hash));
  const auto cached = [&] {
    utimensat(AT_FDCWD, list.c_str(), nullptr, 0);
    return executableFor(folder, hash, isFile(list) ? readBytes(list) : "");
  };
  if (fs::path executable = cached(); use(executable)) return executable;
  const Descriptor lock = lockBuild(folder, hash);
  if (fs::path executable = cached(); use(executable)) return executable;

  trim(folder);
  if (!scratch) scratch.emplace(folder / "building-");
  try {
    const auto start = fs::file_time_type::clock::now();
    const Toolchain::Built built = toolchain.build(code, native, *scratch);
    std::string inputs;
    bool changed = false;
    for (const std::string& path : built.inputs) {
      std::error_code gone;
      const auto time = fs::last_write_time(path, gone);
      changed |= time >= start && time <= fs::file_time_type::clock::now();
      inputs += path + '\0';
    }
    // One that may hold an older text of a file gets a name that no later run looks for.
    fs::path executable = executableFor(folder, hash, inputs + (changed ? scratch->path() : ""));
    systemFileSystem().openToWrite(built.executable)->sync();
    fs::rename(built.executable, executable);
    if (!inputs.empty()) {
      writeFile(scratch->path() + "/inputs", inputs);
      fs::rename(scratch->path() + "/inputs", list);
    }
    return executable;
  } catch (const GeneratedCodeError& error) {
    const fs::path kept = folder / ("failed-" + keyOf(hash));
    fs::remove_all(kept);
    fs::rename(scratch->path(), kept);
    throw Error(
        "the C++ made of this program does not compile, which is a bug in Weir. Please report "
        "it, with the sources in " +
        kept.string() + "\n" + firstLines(error.what()));
  }
}

}  // namespace weir::cli
