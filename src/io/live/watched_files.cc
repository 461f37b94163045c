#include <algorithm>
#include <map>

#include "io/identity/log_parts.h"
#include "io/live/live_reading.h"
#include "io/live/watched_places.h"
#include "io/transport/decompress.h"
#include "io/transport/paths.h"

namespace weir {
namespace detail {
namespace {

/// The bytes of a watched file, as far as they go now.
class SettledBytes final : public ByteSource {
 public:
  SettledBytes(FileContent& content, const WatchedFile& place, bool hasEnded)
      : content_(content),
        stamp_(content.stamp()),
        borrowed_(place.borrowsHeader ? place.header : ""),
        isWhole_(!place.borrowsHeader && place.skipped == 0),
        hasEnded_(hasEnded) {
    content.seek(place.skipped);
  }

  std::string name() const override { return content_.path(); }
  bool live() const override { return false; }
  void interrupt() override {}
  std::string version() override { return isWhole_ ? content_.version() : ""; }

  bool seek(std::uint64_t offset) override {
    return isWhole_ && !content_.compressed() && content_.seek(offset);
  }

  std::size_t read(std::span<char> into) override try {
    std::size_t count = borrowed_.copy(into.data(), into.size());
    borrowed_.erase(0, count);
    if (count == 0) count = content_.read(into);
    if (count > 0 || (hasEnded_ && content_.stamp().matches(stamp_))) return count;
    throw MoreMayCome(name());
  } catch (const ContentLost&) {
    throw MoreMayCome(name());
  }

 private:
  FileContent& content_;
  FileStamp stamp_;
  std::string borrowed_;
  bool isWhole_, hasEnded_;
};

class WatchedFiles final : public ResumingReading<WatchedPlaces> {
 public:
  WatchedFiles(const Ports& ports, std::string pattern, const RecordFormat& format,
               const WatchOptions& options)
      : ResumingReading(ports),
        pattern_(std::move(pattern)),
        records_(format, ports),
        kind_(records_.fileKind()),
        examine_(records_.codec->headerExaminer(records_)),
        options_(options) {
    records_.areOfFiles = true;
    records_.checkStreams();
    matchFiles(pattern_);
  }

  void start() override { owner.setWait(Wait::Behind); }
  std::string describeState() const override { return "a place in each watched file"; }

 private:
  /// What has become of a file, the least hopeful last.
  enum class Visit { Done, Unsettled, MayBeCopy };

  WatchedPlaces load(Checkpoint& checkpoint) const override {
    return loadWatchedPlaces(checkpoint);
  }

  void read() override {
    const auto start = std::chrono::steady_clock::now();
    while (!outlet.closed()) {
      const Duration waited = std::chrono::steady_clock::now() - start;
      const Visit worst = look();
      // A file that is still changing is left for the next run.
      const Duration patience =
          options_.settleTime + (worst == Visit::MayBeCopy ? copyPatience : Duration());
      if (owner.untilCaughtUp() && (worst == Visit::Done || waited > patience)) return;
      owner.setWait(worst == Visit::Done ? Wait::Quiet : Wait::Behind,
                    "it awaits a file that matches " + pattern_);
      alarm.pause(options_.period);
    }
  }

  Visit look() {
    const WatchedPlaces before = state();
    Survey survey = surveyFiles(knownFilesOf(before), [this] { return awaitFolder(); }, kind_);
    places_ = placesAfter(before, survey);
    files_ = std::move(survey.files);
    commit([&] { update([&](WatchedPlaces& all) { all = places_; }); });
    // A file that was being read at the last cut goes first, as it would have, and so does the rest
    // of one that has been rotated.
    std::vector<const ListedFile*> order;
    order.reserve(files_.size());
    for (const ListedFile& file : files_) order.push_back(&file);
    std::ranges::stable_partition(order, [&](const ListedFile* file) {
      const auto place = places_.find(file->name);
      if (place == places_.end() || place->second.position.empty()) return false;
      const bool isCutOff = !place->second.readAs && !place->second.hasEnded;
      return isCutOff || !before.contains(file->name);
    });
    Visit worst = Visit::Done;
    for (const ListedFile* file : order) worst = std::max(worst, visit(*file));
    return worst;
  }

  /// The files that match.
  std::vector<ListedFile> awaitFolder() const {
    for (;; alarm.pause(options_.period)) {
      try {
        std::vector<ListedFile> files;
        for (const std::string& path : matchFiles(pattern_)) {
          if (auto file = listFile(path, nameInGlob(path, pattern_))) files.push_back(*file);
        }
        return files;
      } catch (const IoError& error) {
        owner.warn(error.what() + std::string("; it goes on trying"));
        owner.setWait(Wait::Fault, error.what());
      }
    }
  }

  Visit visit(const ListedFile& file) try {
    WatchedFile& place = places_[file.name];
    const bool isRead = place.readAs && place.readAs->vouchesFor(file.stamp);
    if (isRead && place.hasEnded) return Visit::Done;
    // Nothing shows yet whether it is to be a copy.
    if (file.stamp.size == 0 && !place.isBegun()) return Visit::Done;
    if (isWithin(file.stamp.modified, options_.settleTime)) return Visit::Unsettled;
    const bool hasEnded = looksFinished(file, files_, place.print.size > 0);
    if (isRead && !hasEnded) return Visit::Done;
    if (!place.isBegun() && isCopyUnderWay(file, files_, kind_)) return Visit::MayBeCopy;
    const std::unique_ptr<FileContent> content = openListed(file, kind_);
    if (!content || !content->stamp().matches(file.stamp)) return Visit::Unsettled;
    // The print is to cover what it did before, unless all that is read again anyway.
    if (!place.isBegun()) place.print = {file.stamp};
    if (place.print.size > 0 && !content->compressed() && !content->bears(place.print))
      return Visit::Unsettled;
    owner.setWait(Wait::Behind);
    readOn(file, *content, place, hasEnded || content->compressed());
    return Visit::Done;
  } catch (const ContentLost&) {
    return Visit::Unsettled;
  }

  void readOn(const ListedFile& file, FileContent& content, WatchedFile& place, bool hasEnded) {
    const auto note = [&] {
      if (FilePrint print = content.print(); print.size >= place.print.size)
        place.print = std::move(print);
      update([&](WatchedPlaces& all) { all[file.name] = place; });
    };
    try {
      const std::unique_ptr<RecordStream> records = resume(file, content, place, hasEnded);
      place.readAs.reset();
      place.hasEnded = false;
      pass(*records, [&] {
        place.position = records->position();
        note();
      });
      place.hasEnded = hasEnded;
    } catch (const MoreMayCome&) {
      // A line that had been read is growing, and its end is awaited.
      if (place.hasEnded && place.readAs) return;
      if (kind_ == FileKind::Lines && endsWithinLine(content)) {
        owner.warn(file.path + " ends within a line, which is read once it is whole, or the file " +
                   "has been left alone for a minute");
      }
    }
    // A reader need not look at a file that it has finished before.
    if (place.print.size == 0 && content.print().size == 0) content.seek(UINT64_MAX);
    place.readAs = file.stamp;
    commit(note);
  }

  /// A file that has grown goes on, and one that has been replaced starts again.
  std::unique_ptr<RecordStream> resume(const ListedFile& file, FileContent& content,
                                       WatchedFile& place, bool hasEnded) {
    const bool lacksHeader = chooseHeader(file, content, place, hasEnded);
    // Its reader is to say now what is wrong with the header, and not wait for a better one.
    auto bytes = std::make_unique<SettledBytes>(content, place, hasEnded || lacksHeader);
    // This names the formats that cannot be read.
    std::unique_ptr<RecordStream> records = records_.readStream(decompress(std::move(bytes)));
    try {
      records->resume(place.position);
      return records;
    } catch (const StateError&) {
      // If it was truncated only now, the next look finds its copy.
      const std::optional<ListedFile> now = listFile(file.path, {});
      if (!now || !now->stamp.matches(file.stamp)) throw ContentLost{};
      if (!skipWhatWasRead(file, content, place)) {
        owner.warn(file.path +
                   " has changed since it was read, so it is read again from its start");
        std::string header = std::exchange(place, WatchedFile()).header;
        place.header = std::move(header);
      }
      return resume(file, content, place, hasEnded);
    }
  }

  /// For a file that is the one that was read, although its position is no longer between records.
  bool skipWhatWasRead(const ListedFile& file, FileContent& content, WatchedFile& place) const {
    if (place.cutShort) {
      content.seek(UINT64_MAX);
      place.skipped = content.offset();
    } else {
      const std::uint64_t end = place.print.size;
      if (end == 0 || !place.hasEnded || !place.readAs || place.readAs->inode != file.stamp.inode)
        return false;
      const std::size_t rest = contentAt(content, end - 1).find('\n');
      if (rest == 0) return false;
      if (rest == std::string::npos) throw MoreMayCome(file.path);
      owner.warn("the last line of " + file.path +
                 " was read without a line end, so what has been added to it is left out");
      place.skipped = end + rest;
    }
    place.position.clear();
    place.cutShort = false;
    place.borrowsHeader = !place.header.empty();
    return true;
  }

  /// True if the file needs a header, and neither has one nor can borrow one.
  bool chooseHeader(const ListedFile& file, FileContent& content, WatchedFile& place,
                    bool hasEnded) {
    const bool isBegun = place.isBegun();
    if (!examine_ || (isBegun && !place.header.empty())) return false;
    std::string start = content.start();
    if (hasEnded && !start.ends_with('\n')) start += '\n';
    const FileStart found = examine_(start, place.header.empty() ? usualHeader_ : place.header);
    if (found.header && !found.header->empty()) usualHeader_ = place.header = *found.header;
    place.borrowsHeader = false;
    if (!isBegun && !found.hasRecord && !hasEnded) throw MoreMayCome(file.path);
    if (found.header || isBegun) return false;
    if (place.header.empty()) place.header = headerOfLog(file);
    place.borrowsHeader = !place.header.empty();
    if (place.borrowsHeader) owner.warn(missingHeaderWarning(file.path, true));
    return !place.borrowsHeader && records_.codec->needsHeader() && start.ends_with('\n');
  }

  /// That of the latest other part of the same log that has one, or else empty.
  std::string headerOfLog(const ListedFile& file) {
    const std::string log = logOf(file, files_);
    std::multimap<Timestamp, const ListedFile*, std::greater<>> newestFirst;
    for (const ListedFile& other : files_) {
      if (&other != &file && logOf(other, files_) == log)
        newestFirst.emplace(other.stamp.modified, &other);
    }
    for (const auto& [modified, other] : newestFirst) {
      std::string header = places_[other->name].header;
      if (header.empty()) {
        const std::unique_ptr<FileContent> content = openListed(*other, kind_);
        if (!content) throw ContentLost{};
        header = examine_(content->start(), usualHeader_).header.value_or("");
      }
      if (!header.empty()) return header;
    }
    return {};
  }

  std::string pattern_;
  Records records_;
  FileKind kind_;
  /// Null for a format with no header.
  ExamineStart examine_;
  WatchOptions options_;
  /// As of the present look.
  std::vector<ListedFile> files_;
  WatchedPlaces places_;
  /// The last that was found, which spares most files a search for theirs.
  std::string usualHeader_;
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
