#include <sys/stat.h>

#include <algorithm>
#include <map>
#include <set>

#include "io/live/live_reading.h"
#include "io/transport/paths.h"
#include "weir/io/detail/files.h"

namespace weir {
namespace detail {
namespace {

struct WatchedFile {
  /// Its size and time, if it has been read to its end.
  std::optional<std::pair<std::int64_t, Timestamp>> finishedAs;
  std::string position;
};
WEIR_FIELDS(WatchedFile, finishedAs, position);

/// By its name in the glob, for as long as the file exists.
using WatchedPlaces = std::map<std::string, WatchedFile>;

class WatchedFiles final : public ResumingReading<WatchedPlaces> {
 public:
  WatchedFiles(const Ports& ports, std::string pattern, const RecordFormat& format,
               const WatchOptions& options)
      : ResumingReading(ports),
        pattern_(std::move(pattern)),
        records_(format, ports),
        options_(options) {
    records_.areOfFiles = true;
    records_.checkStreams();
    matchFiles(pattern_);
  }

  void start() override { owner.setWait(Wait::Behind); }
  std::string describeState() const override { return "a place in each watched file"; }

 private:
  void read() override {
    const auto start = std::chrono::steady_clock::now();
    while (!outlet.closed()) {
      const bool allHadTime = std::chrono::steady_clock::now() - start > options_.settleTime;
      const std::vector<std::string> paths = awaitFolder();
      WatchedPlaces known = state();
      bool settled = true;
      // A file that was being read at the last cut goes first, as it would have.
      for (const bool begun : {true, false}) {
        for (const std::string& path : paths) {
          const WatchedFile& file = known[nameInGlob(path, pattern_)];
          if ((!file.position.empty() && !file.finishedAs) == begun) settled &= visit(path, file);
        }
      }
      if (known.size() > paths.size()) forgetAllBut(paths);
      // A file that is still changing is left for the next run.
      if (owner.untilCaughtUp() && (settled || allHadTime)) return;
      owner.setWait(settled ? Wait::Quiet : Wait::Behind,
                    "it awaits a file that matches " + pattern_);
      alarm.pause(options_.period);
    }
  }

  /// The files that match.
  std::vector<std::string> awaitFolder() const {
    for (;; alarm.pause(options_.period)) {
      try {
        return matchFiles(pattern_);
      } catch (const IoError& error) {
        owner.warn(error.what() + std::string("; it goes on trying"));
        owner.setWait(Wait::Fault, error.what());
      }
    }
  }

  /// False if it is still being written.
  bool visit(const std::string& path, WatchedFile file) {
    struct stat status{};
    if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return true;
    const Timestamp changed = fileTime(status.st_mtim);
    const std::pair<std::int64_t, Timestamp> stamp(status.st_size, changed);
    if (file.finishedAs == stamp) return true;
    const Duration age = std::chrono::system_clock::now() - std::max(changed, Timestamp());
    if (std::chrono::abs(age) < options_.settleTime) return false;

    owner.setWait(Wait::Behind);
    std::unique_ptr<RecordStream> records;
    try {
      records = resume(path, file);
    } catch (const IoError&) {
      if (stat(path.c_str(), &status) == 0) throw;
      return true;
    }
    file.finishedAs.reset();
    const auto note = [&] {
      update([&](WatchedPlaces& all) { all[nameInGlob(path, pattern_)] = file; });
    };
    pass(*records, [&] {
      file.position = records->position();
      note();
    });
    file.finishedAs = stamp;
    commit(note);
    return true;
  }

  /// A file that has grown goes on, and one that has been replaced starts again.
  std::unique_ptr<RecordStream> resume(const std::string& path, WatchedFile& file) const {
    std::unique_ptr<RecordStream> records = records_.readStream(openFile(path));
    try {
      records->resume(file.position);
      return records;
    } catch (const StateError&) {
      owner.warn(path + " has changed since it was read, so it is read again from its start");
      file.position.clear();
      return resume(path, file);
    }
  }

  void forgetAllBut(const std::vector<std::string>& paths) {
    std::set<std::string> names;
    for (const std::string& path : paths) names.insert(nameInGlob(path, pattern_));
    const auto isGone = [&](const auto& each) { return !names.contains(each.first); };
    commit([&] { update([&](WatchedPlaces& all) { std::erase_if(all, isGone); }); });
  }

  std::string pattern_;
  Records records_;
  WatchOptions options_;
};

}  // namespace
}  // namespace detail

Origin watchFiles(std::string pattern, RecordFormat format, const WatchOptions& options) {
  if (options.period <= Duration{})
    throw UsageError("the period of watchFiles must be more than 0");
  OperatorModel model{.awaited = detail::awaitedMatches(pattern)};
  const auto open = [pattern = std::move(pattern), format = std::move(format),
                     options](const auto& ports) {
    return std::make_unique<detail::WatchedFiles>(ports, pattern, format, options);
  };
  return {open, std::move(model)};
}

}  // namespace weir
