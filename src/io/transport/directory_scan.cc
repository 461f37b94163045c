#include "weir/io/directory_scan.h"

#include <regex.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <deque>
#include <filesystem>
#include <map>
#include <optional>
#include <tuple>

#include "io/text/classic_locale.h"
#include "io/transport/paths.h"
#include "weir/store/file_system.h"

namespace weir::detail {
namespace {

namespace fs = std::filesystem;

class Pattern {
 public:
  explicit Pattern(const std::string& text) {
    const ClassicLocale classic;
    const int error = regcomp(&compiled_, text.c_str(), REG_EXTENDED | REG_NOSUB);
    if (error == 0) return;
    std::array<char, 128> cause{};
    regerror(error, &compiled_, cause.data(), cause.size());
    throw UsageError("the pattern \"" + text + "\" is no regular expression: " + cause.data());
  }
  Pattern(const Pattern&) = delete;
  Pattern& operator=(const Pattern&) = delete;
  ~Pattern() { regfree(&compiled_); }

  bool occursIn(const std::string& name) const {
    const ClassicLocale classic;
    return regexec(&compiled_, name.c_str(), 0, nullptr, 0) == 0;
  }

 private:
  regex_t compiled_{};
};

bool isWanted(const std::string& name, const DirectoryScanOptions& options,
              const Pattern& pattern) {
  return !(options.ignoreDotFiles && name.starts_with('.')) && pattern.occursIn(name);
}

/// Fills in the size and times. False if no regular file is at its `path`.
bool examine(FoundFile& file) {
  struct stat status{};
  if (stat(file.path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return false;
  file.size = static_cast<std::uint64_t>(status.st_size);
  file.accessed = fileTime(status.st_atim);
  file.changed = fileTime(status.st_ctim);
  file.modified = fileTime(status.st_mtim);
  return true;
}

/// False if the file has gone, as when another job took it first.
bool tryToMove(const FoundFile& file) {
  try {
    moveFile(file.source, file.destination);
  } catch (const IoError&) {
    if (systemFileSystem().status(file.source).kind != FileStatus::Kind::Missing) throw;
    return false;
  }
  return true;
}

fs::path absolutePath(const std::string& path) { return fs::absolute(path).lexically_normal(); }

class Scanner final : public DirectoryScanner {
 public:
  Scanner(const std::string& directory, const DirectoryScanOptions& options, Counter& scans,
          std::function<void()> wake)
      : options_(options),
        pattern_(options.pattern),
        source_(absolutePath(directory)),
        destination_(moves() ? absolutePath(options.moveToDirectory) : source_),
        scans_(scans),
        wake_(std::move(wake)) {
    std::error_code ignored;
    if (moves() && fs::equivalent(source_, destination_, ignored)) {
      throw UsageError("files cannot be moved to " + directory + ", where they are found");
    }
  }

  void start(ConsistentRegionContext* region, bool scansOnce) override {
    region_ = region;
    scansOnce_ = scansOnce;
    if (!options_.ignoreExistingFilesAtStartup) return;
    for (const FoundFile& file : list()) existing_[file.name] = file.changed;
    seen_ = existing_;
  }

  Timestamp step(Timestamp now, std::size_t room,
                 const std::function<void(const FoundFile&)>& submit) override {
    if (!nextScan_) nextScan_ = saturatingAdd(now, options_.initDelay);
    if (ready_.empty() && (scansOnce_ ? !hasScanned_ : now >= *nextScan_)) {
      hasScanned_ = true;
      nextScan_ = saturatingAdd(now, std::max(options_.sleepTime, sleepTimeMin));
      scan();
    }
    for (; room > 0 && !ready_.empty(); --room) {
      FoundFile file = std::move(ready_.front());
      ready_.pop_front();
      if (!examine(file)) continue;
      if (moves() && region_ == nullptr) {
        if (!tryToMove(file)) continue;
        file.path = file.destination;
      }
      submit(file);
      if (region_ == nullptr || !region_->isTriggerOperator()) continue;
      if (moves()) toMove_.push_back(std::move(file));
      region_->makeConsistentNonBlocking();
      break;
    }
    if (!ready_.empty()) return now;
    return !scansOnce_ ? *nextScan_ : hasScanned_ ? maxTime : now;
  }

  std::string describeState() const override { return "the files seen in a directory"; }

  void checkpoint(Checkpoint& checkpoint) override {
    checkpoint << nextScan_ << seen_ << ready_ << toMove_;
    savedToMove_ = toMove_.size();
  }

  void reset(Checkpoint& checkpoint) override {
    checkpoint >> nextScan_ >> seen_ >> ready_ >> toMove_;
    savedToMove_ = toMove_.size();
    hasScanned_ = false;
  }

  void resetToInitialState() override {
    hasScanned_ = false;
    nextScan_.reset();
    seen_ = existing_;
    ready_.clear();
    toMove_.clear();
    savedToMove_ = 0;
  }

  /// No reset undoes a move, so one is made only once a durable cut has it on record.
  void regionCheckpointed(std::int64_t) override {
    if (savedToMove_ == 0) return;
    for (; savedToMove_ > 0; --savedToMove_) {
      FoundFile file = std::move(toMove_.front());
      toMove_.pop_front();
      // After a reset, a new file may have the name of one that has been moved.
      const Timestamp changed = file.changed;
      if (examine(file) && file.changed == changed) tryToMove(file);
      file.path = file.destination;
      if (!drivesRegion()) ready_.push_back(std::move(file));
    }
    systemFileSystem().syncDirectory(destination_);
    systemFileSystem().syncDirectory(source_);
    wake_();
  }

 private:
  static constexpr Duration sleepTimeMin = std::chrono::milliseconds(1);

  bool moves() const { return !options_.moveToDirectory.empty(); }
  bool drivesRegion() const { return region_ != nullptr && region_->isTriggerOperator(); }

  std::vector<FoundFile> list() const {
    std::vector<FoundFile> files;
    for (const std::string& name : systemFileSystem().list(source_)) {
      if (!isWanted(name, options_, pattern_)) continue;
      FoundFile file{name, source_ / name, source_ / name, destination_ / name};
      if (examine(file)) files.push_back(std::move(file));
    }
    return files;
  }

  void scan() {
    std::vector<FoundFile> files = list();
    std::sort(files.begin(), files.end(), [&](const FoundFile& a, const FoundFile& b) {
      return options_.sortByName ? a.name < b.name
                                 : std::tie(a.changed, a.name) < std::tie(b.changed, b.name);
    });
    if (options_.descending) std::reverse(files.begin(), files.end());
    const bool cutsFirst = moves() && region_ != nullptr && !drivesRegion();
    const std::map<std::string, Timestamp> before = std::exchange(seen_, {});
    for (FoundFile& file : files) {
      seen_[file.name] = file.changed;
      const auto known = before.find(file.name);
      if (known != before.end() && known->second == file.changed) continue;
      (cutsFirst ? toMove_ : ready_).push_back(std::move(file));
    }
    if (cutsFirst && !toMove_.empty()) region_->cutSoon();
    scans_.add();
  }

  const DirectoryScanOptions options_;
  const Pattern pattern_;
  const fs::path source_, destination_;
  Counter& scans_;
  const std::function<void()> wake_;
  ConsistentRegionContext* region_ = nullptr;
  bool scansOnce_ = false, hasScanned_ = false;

  std::optional<Timestamp> nextScan_;
  /// By name, when each last changed: at the start if those are ignored, and at the last scan.
  std::map<std::string, Timestamp> existing_, seen_;
  std::deque<FoundFile> ready_, toMove_;
  /// How many of `toMove_` the last checkpoint has.
  std::size_t savedToMove_ = 0;
};

}  // namespace

OperatorModel directoryScanModel(const std::string& directory,
                                 const DirectoryScanOptions& options) {
  const auto includes = [directory, options](const FileUse& use) {
    return liesIn(directory, use.path) &&
           isWanted(fs::path(use.path).filename(), options, Pattern(options.pattern));
  };
  // What follows the scan may pass over the job's own files by their names.
  return {.awaited = AwaitedFiles{"the folder " + directory, includes, true}};
}

std::unique_ptr<DirectoryScanner> makeDirectoryScanner(const std::string& directory,
                                                       const DirectoryScanOptions& options,
                                                       Counter& scans, std::function<void()> wake) {
  if (directory.empty()) throw UsageError("the name of the directory to scan is empty");
  return std::make_unique<Scanner>(directory, options, scans, std::move(wake));
}

}  // namespace weir::detail
