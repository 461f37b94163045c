#include "io/identity/survey.h"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <map>
#include <unordered_map>
#include <utility>

#include "io/identity/rotated_name.h"

namespace weir::detail {
namespace {

using Fit = Sighting::Fit;

/// Leaves the complaint about a file that is closed to us to whoever has to read it.
std::unique_ptr<FileContent> openIfPermitted(const ListedFile& file, FileKind kind) {
  if (faccessat(AT_FDCWD, file.path.c_str(), R_OK, AT_EACCESS) != 0) return nullptr;
  return openListed(file, kind);
}

bool hasMore(FileContent& content) try {
  std::array<char, 1> next{};
  return content.read(next) > 0;
} catch (const DataError&) {
  return false;
} catch (const ContentLost&) {
  return false;
}

/// Gives each known file the first of the listed ones that is free and fits.
class FileMatcher {
 public:
  FileMatcher(const std::vector<KnownFile>& known, Survey& survey, FileKind kind)
      : known_(known), survey_(survey), files_(survey.files), kind_(kind) {
    survey.sightings.assign(known.size(), std::nullopt);
    survey.isKnown.assign(files_.size(), false);
    for (std::size_t i = 0; i < files_.size(); ++i) byName_.emplace(files_[i].name, i);
  }

  /// False if a file with content is missing.
  bool match() {
    for (const std::size_t known : missing()) {
      if (const auto file = namesake(known); file && hasInode(known, *file)) tryPair(known, *file);
    }
    matchRenamed();
    for (const std::size_t known : missing()) {
      if (const auto file = namesake(known); file && !hasInode(known, *file)) tryPair(known, *file);
    }
    matchCopied();
    for (const std::size_t known : missing()) matchShortCopy(known);
    return std::ranges::none_of(missing(), [&](std::size_t i) { return printOf(i).size > 0; });
  }

 private:
  const FilePrint& printOf(std::size_t known) const { return known_[known].print; }

  std::vector<std::size_t> missing() const {
    std::vector<std::size_t> all;
    for (std::size_t i = 0; i < known_.size(); ++i) {
      if (!survey_.sightings[i]) all.push_back(i);
    }
    return all;
  }

  std::optional<std::size_t> namesake(std::size_t known) const {
    const auto found = byName_.find(known_[known].name);
    return found == byName_.end() ? std::nullopt : std::optional(found->second);
  }

  bool hasInode(std::size_t known, std::size_t file) const {
    return printOf(known).stamp.inode == files_[file].stamp.inode;
  }

  void pair(std::size_t known, std::size_t file, Fit fit) {
    survey_.sightings[known] = {file, fit};
    survey_.isKnown[file] = true;
  }

  void tryPair(std::size_t known, std::size_t file) {
    if (survey_.sightings[known] || survey_.isKnown[file]) return;
    const FilePrint& print = printOf(known);
    const FileStamp& stamp = files_[file].stamp;
    if (print.stamp.matches(stamp) && (print.stamp.reliable || print.size == 0))
      return pair(known, file, Fit::Same);
    if (print.size == 0) return;
    const std::unique_ptr<FileContent> content = openIfPermitted(files_[file], kind_);
    if (content && content->bears(print))
      pair(known, file, hasMore(*content) ? Fit::Longer : Fit::Same);
  }

  void matchRenamed() {
    std::multimap<std::uint64_t, std::size_t> byInode;
    for (std::size_t i = 0; i < files_.size(); ++i) {
      if (!survey_.isKnown[i]) byInode.emplace(files_[i].stamp.inode, i);
    }
    for (const std::size_t known : missing()) {
      const auto [first, last] = byInode.equal_range(printOf(known).stamp.inode);
      for (auto each = first; each != last && !survey_.sightings[known]; ++each) {
        if (each->second != namesake(known)) tryPair(known, each->second);
      }
    }
  }

  std::string startOf(std::size_t file, std::size_t size) const {
    const std::unique_ptr<FileContent> content = openIfPermitted(files_[file], kind_);
    return content ? content->start(size) : "";
  }

  /// Thousands of files may have gone and thousands come, so only those that start alike are tried.
  void matchCopied() {
    std::map<std::uint64_t, std::multimap<std::uint64_t, std::size_t>> byEdgeAndHash;
    for (const std::size_t known : missing()) {
      const FilePrint& print = printOf(known);
      if (print.size > 0) byEdgeAndHash[print.edgeBytes].emplace(print.headHash, known);
    }
    for (std::size_t file = 0; file < files_.size() && !byEdgeAndHash.empty(); ++file) {
      if (survey_.isKnown[file]) continue;
      const std::string start = startOf(file, FilePrint::edgeBytesMax);
      std::multimap<std::uint64_t, std::size_t, std::greater<>> longestFirst;
      for (const auto& [edgeBytes, byHash] : byEdgeAndHash) {
        if (edgeBytes > start.size()) break;
        const auto [first, last] = byHash.equal_range(edgeHash({start.data(), edgeBytes}));
        for (auto each = first; each != last; ++each)
          longestFirst.emplace(printOf(each->second).size, each->second);
      }
      for (const auto& [size, known] : longestFirst) tryPair(known, file);
    }
  }

  /// What a writer adds between the copy and the truncation may have been read, and is in neither.
  void matchShortCopy(std::size_t known) {
    const FilePrint& print = printOf(known);
    const std::optional<std::size_t> truncated = namesake(known);
    if (print.size == 0 || !truncated || !hasInode(known, *truncated)) return;
    // One that has been renamed since it was listed has not been truncated.
    if (!openIfPermitted(files_[*truncated], kind_)) return;
    // That which shares the most comes first, and then the oldest.
    std::map<std::pair<std::int64_t, Timestamp>, std::size_t> copies;
    for (std::size_t file = 0; file < files_.size(); ++file) {
      if (survey_.isKnown[file] || !rotationOf(files_[*truncated].path, files_[file].path))
        continue;
      const std::unique_ptr<FileContent> copy = openIfPermitted(files_[file], kind_);
      if (const std::int64_t shared = copy ? sharedWithShortCopy(*copy, print) : 0; shared > 0)
        copies.emplace(std::pair(-shared, files_[file].stamp.modified), file);
    }
    if (!copies.empty()) pair(known, copies.begin()->second, Fit::Shorter);
  }

  /// How many of its first bytes are known to be the print's. None unless it is such a copy.
  static std::int64_t sharedWithShortCopy(FileContent& copy, const FilePrint& print) try {
    const std::string start = copy.start(print.edgeBytes);
    const bool hasEdge = start.size() == print.edgeBytes;
    const std::size_t shared = hasEdge ? start.size() : std::min(start.size(), print.head.size());
    const bool startsAlike = hasEdge ? edgeHash(start) == print.headHash
                                     : start.compare(0, shared, print.head, 0, shared) == 0;
    return startsAlike && !copy.seek(print.size) ? static_cast<std::int64_t>(shared) : 0;
  } catch (const DataError&) {
    return 0;
  } catch (const ContentLost&) {
    return 0;
  }

  const std::vector<KnownFile>& known_;
  Survey& survey_;
  const std::vector<ListedFile>& files_;
  FileKind kind_;
  std::unordered_map<std::string_view, std::size_t> byName_;
};

}  // namespace

Survey surveyFiles(const std::vector<KnownFile>& known,
                   const std::function<std::vector<ListedFile>()>& list, FileKind kind) {
  constexpr int listingsMax = 8;
  Survey survey{list()};
  // A listing misses a file that is renamed meanwhile, so only a second one shows it to be gone.
  for (int listings = 1; !FileMatcher(known, survey, kind).match(); ++listings) {
    std::vector<ListedFile> again = list();
    if (listSameFiles(survey.files, again)) break;
    if (listings == listingsMax) {
      survey.steady = false;
      break;
    }
    survey.files = std::move(again);
  }
  return survey;
}

std::unique_ptr<FileContent> openSighted(const ListedFile& file, Fit fit, const FilePrint& print,
                                         std::uint64_t offset, FileKind kind) try {
  std::unique_ptr<FileContent> content = openListed(file, kind);
  if (!content) return nullptr;
  if (fit == Fit::Shorter) {
    content->seek(UINT64_MAX);
  } else if (!content->bears(print)) {
    return nullptr;
  }
  content->seek(offset);
  return content;
} catch (const ContentLost&) {
  return nullptr;
}

bool isFreshCopy(const ListedFile& file, const std::vector<ListedFile>& files, FileKind kind) {
  if (!isWithin(file.changed, copyPatience)) return false;
  if (hasPlainTwin(file, files)) return true;
  return std::ranges::any_of(rotatedNamesIn(file.path), [&](const RotatedName& name) {
    const ListedFile* const listed = fileAt(files, name.original);
    if (listed == nullptr) return false;
    const std::unique_ptr<FileContent> copy = openIfPermitted(file, kind);
    const std::unique_ptr<FileContent> original = openIfPermitted(*listed, kind);
    return !copy || !original || original->start().starts_with(copy->start());
  });
}

bool isCopyUnderWay(const ListedFile& file, const std::vector<ListedFile>& files, FileKind kind) {
  if (!isWithin(file.changed, copyPatience)) return false;
  if (isFreshCopy(file, files, kind)) return true;
  // The original may have been truncated since the survey took it for what it was.
  return std::ranges::any_of(rotatedNamesIn(file.path), [&](const RotatedName& name) {
    const ListedFile* const listed = fileAt(files, name.original);
    if (listed == nullptr) return false;
    const std::optional<ListedFile> now = listFile(listed->path, {});
    return !now || !now->stamp.matches(listed->stamp);
  });
}

bool hasPlainTwin(const ListedFile& file, const std::vector<ListedFile>& files) {
  const std::string plain = uncompressedName(file.path);
  return plain != file.path && fileAt(files, plain) != nullptr;
}

const ListedFile* fileAt(const std::vector<ListedFile>& files, const std::string& path) {
  const auto found = std::ranges::lower_bound(files, path, {}, &ListedFile::path);
  return found != files.end() && found->path == path ? &*found : nullptr;
}

}  // namespace weir::detail
