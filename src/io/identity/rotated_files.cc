#include "io/identity/rotated_files.h"

#include <algorithm>
#include <chrono>
#include <tuple>
#include <utility>

#include "io/identity/rotated_name.h"

namespace weir::detail {
namespace {

/// As a file is that a compressor is still writing.
bool isDamaged(FileContent& content) try {
  if (content.compressed()) content.seek(UINT64_MAX);
  return false;
} catch (const DataError&) {
  return true;
}

class RotationSearch {
 public:
  RotationSearch(const FollowedLog& log, FollowMark& mark, OperatorContext& owner)
      : log_(log), mark_(mark), owner_(owner) {}

  RotatedFiles run() {
    std::vector<KnownFile> known{{log_.path, mark_.file}};
    for (const FilePrint& print : mark_.passed) known.push_back({{}, print});
    for (const KnownFile& each : known) newest_ = std::max(newest_, each.print.stamp.modified);
    do {
      survey_ = surveyFiles(known, [this] { return listSteadily(); }, log_.kind);
    } while (!survey_.steady);
    if (const std::optional<Sighting>& own = survey_.sightings.front()) {
      found_.own = survey_.files[own->file];
      found_.fit = own->fit;
      mark_.isNumbered |= formOf(*found_.own) == RotatedName::Form::Numbered;
    }
    updatePassed();
    for (const ListedFile* file : unknownByAge()) classify(*file);
    if (!found_.areChanging) mark_.passedUntil.reset();
    found_.areChanging |= !found_.unread.empty() && isUnderWay(found_.unread.front());
    return std::move(found_);
  }

 private:
  std::optional<RotatedName::Form> formOf(const ListedFile& file) const {
    const std::optional<RotatedName> name = rotationOf(log_.path, file.path);
    return name ? std::optional(name->form) : std::nullopt;
  }

  bool isCertainlyRotated(const ListedFile& file) const {
    const std::optional<RotatedName::Form> form = formOf(file);
    return form && (form != RotatedName::Form::Numbered || mark_.isNumbered);
  }

  std::vector<ListedFile> list() const {
    std::vector<ListedFile> files = listFilesBeside(log_.path);
    const ListedFile* const live = fileAt(files, log_.path);
    const std::uint64_t liveInode = live != nullptr ? live->stamp.inode : 0;
    std::erase_if(files, [&](const ListedFile& file) {
      // The path may be a link to the newest of the dated files.
      if (file.stamp.inode == liveInode) return file.path != log_.path;
      return file.stamp.inode != mark_.file.stamp.inode && !formOf(file);
    });
    return files;
  }

  /// A file that one listing missed would be read out of its turn.
  std::vector<ListedFile> listSteadily() const {
    std::vector<ListedFile> files = list();
    for (std::vector<ListedFile> again; !listSameFiles(files, again = list());) files = again;
    return files;
  }

  void updatePassed() {
    std::vector<FilePrint> passed = std::exchange(mark_.passed, {});
    for (std::size_t i = 0; i < passed.size(); ++i) {
      const std::optional<Sighting>& sighting = survey_.sightings[i + 1];
      // The last may have a name of its own while it is compressed.
      if (!sighting && i + 1 == passed.size()) mark_.passed.push_back(passed[i]);
      if (!sighting) continue;
      const ListedFile& file = survey_.files[sighting->file];
      if (file.path == log_.path) continue;
      if (sighting->fit == Sighting::Fit::Longer && passed[i].size != FileContent::startBytes &&
          isCertainlyRotated(file)) {
        owner_.warn(file.path +
                    " has changed after the next file was begun, and is not read again");
      }
      mark_.passed.emplace_back(std::move(passed[i])).stamp = file.stamp;
    }
  }

  std::vector<const ListedFile*> unknownByAge() const {
    std::vector<std::tuple<Timestamp, int, const ListedFile*>> ages;
    for (std::size_t i = 0; i < survey_.files.size(); ++i) {
      const ListedFile& file = survey_.files[i];
      const std::optional<RotatedName> name = rotationOf(log_.path, file.path);
      if (name && !survey_.isKnown[i] && !hasPlainTwin(file, survey_.files) && file.stamp.size > 0)
        ages.emplace_back(file.stamp.modified, -name->age, &file);
    }
    std::ranges::sort(ages);
    std::vector<const ListedFile*> files;
    files.reserve(ages.size());
    for (const auto& [modified, age, file] : ages) files.push_back(file);
    return files;
  }

  void classify(const ListedFile& file) {
    const bool isOld = mark_.passedUntil && file.stamp.modified <= *mark_.passedUntil;
    const bool isWanted = !isOld && isCertainlyRotated(file);
    std::unique_ptr<FileContent> content;
    try {
      content = openListed(file, log_.kind);
    } catch (const IoError&) {
      if (isWanted) throw;
      return pass({file.stamp});
    }
    found_.areChanging |= !content;
    if (!content) return;
    if (uncompressedName(file.path) != file.path && !content->compressed()) {
      // A second later, since not every compressor keeps the fraction.
      if (isWanted && file.stamp.modified > saturatingAdd(newest_, std::chrono::seconds(1))) {
        owner_.warn(file.path + " is newer than what has been read, but is left out: Weir reads " +
                    "only gzip, bzip2 and zstd");
      }
      return pass({file.stamp});
    }
    const std::string start = content->start();
    const std::string header = log_.headerIn(start, mark_.header);
    if (isOld && !header.empty() && isCertainlyRotated(file)) mark_.header = header;
    // A header alone has no rows, and would be taken for the start of any other file.
    if (start == header && !isDamaged(*content)) return;
    if (isWanted) return found_.unread.push_back(file);
    if (!isOld) {
      owner_.warn(file.path + " is not read, since it may be another log than " + log_.path +
                  ": if it is a rotated part of that, watch them both");
    }
    pass(printToPass(*content));
  }

  void pass(FilePrint print) { mark_.passed.insert(mark_.passed.begin(), std::move(print)); }

  bool isUnderWay(const ListedFile& file) const {
    const std::unique_ptr<FileContent> content = openListed(file, log_.kind);
    return !content || isCopyUnderWay(file, survey_.files, log_.kind) ||
           (isWithin(file.changed, copyPatience) && isDamaged(*content));
  }

  const FollowedLog& log_;
  FollowMark& mark_;
  OperatorContext& owner_;
  /// The time of the newest file that is known.
  Timestamp newest_ = minTime;
  Survey survey_;
  RotatedFiles found_;
};

}  // namespace

RotatedFiles findRotatedFiles(const FollowedLog& log, FollowMark& mark, OperatorContext& owner) {
  return RotationSearch(log, mark, owner).run();
}

FilePrint printToPass(FileContent& content) try {
  content.start();
  if (!content.compressed()) content.seek(content.stamp().size);
  return content.print();
} catch (const ContentLost&) {
  return content.print();
}

}  // namespace weir::detail
