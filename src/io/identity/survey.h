#pragma once

// Finds the files that a source knows among those that are there now. Globs, watching and following
// all tell one file from another by this.

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/identity/file_content.h"

namespace weir::detail {

struct KnownFile {
  /// The `ListedFile::name` that it had, or empty.
  std::string name;
  FilePrint print;
};

struct Sighting {
  enum class Fit {
    /// It has the print's content, and may be longer only if its stamp is the print's.
    Same,
    Longer,
    /// The file has been truncated, and this copy lacks the last of what was seen in it.
    Shorter,
  };

  /// An index of `Survey::files`.
  std::size_t file = 0;
  Fit fit = Fit::Same;
};

struct Survey {
  std::vector<ListedFile> files;
  /// One for each known file. No file has two, so files with the same content count separately.
  std::vector<std::optional<Sighting>> sightings;
  /// For each of `files`, whether it has a sighting.
  std::vector<bool> isKnown;
  /// False if a file is missing, and files were being renamed whenever they were listed.
  bool steady = true;
};

/// A known file is, in this order: the one with its inode and content; the one with its name and
/// content; any other with its content; a copy of it that ends early. An empty print needs the same
/// stamp.
Survey surveyFiles(const std::vector<KnownFile>& known,
                   const std::function<std::vector<ListedFile>()>& list, FileKind kind);

/// Opens a file where a survey has sighted it, at `offset` or else at its end. Null if it has moved
/// on since.
std::unique_ptr<FileContent> openSighted(const ListedFile& file, Sighting::Fit fit,
                                         const FilePrint& print, std::uint64_t offset,
                                         FileKind kind);

/// Whether a new file looks like a copy or a compressed form of one of `files` that is about to be
/// truncated or removed. Two files that stay alike for some seconds are two. `files` are in order
/// of path.
bool isFreshCopy(const ListedFile& file, const std::vector<ListedFile>& files, FileKind kind);

/// Likewise, or whether that can no longer be told, since the original has changed.
bool isCopyUnderWay(const ListedFile& file, const std::vector<ListedFile>& files, FileKind kind);

/// How long those two hold after the copy's last change.
inline constexpr Duration copyPatience = std::chrono::seconds(5);

/// Whether it is NAME.gz or the like, and NAME is among `files`, which are in order of path.
bool hasPlainTwin(const ListedFile& file, const std::vector<ListedFile>& files);

/// Null if none of `files`, which are in order of path, has that path.
const ListedFile* fileAt(const std::vector<ListedFile>& files, const std::string& path);

}  // namespace weir::detail
