#pragma once

// What `watchFiles` saves. The members are part of the state's format.

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "io/identity/survey.h"
#include "weir/core/checkpoint.h"

namespace weir::detail {

struct WatchedFile {
  /// Empty while only `position` can tell whether this is the file that was read.
  FilePrint print;
  /// The format's, in `header` if it is borrowed, and then the content from `skipped` on.
  std::string position;
  std::uint64_t skipped = 0;
  /// The file's own, or that of the one before it, which is put in front if this one has none.
  std::string header;
  bool borrowsHeader = false;
  /// Set if it has been read as far as it went then. With `hasEnded`, an unfinished record too.
  std::optional<FileStamp> readAs;
  bool hasEnded = false;
  /// It is a copy that may lack the last of what was read.
  bool cutShort = false;

  bool isBegun() const { return !position.empty() || skipped > 0; }
};
WEIR_FIELDS(WatchedFile, print, position, skipped, header, borrowsHeader, readAs, hasEnded,
            cutShort);

/// By its name in the glob, for as long as the file exists.
using WatchedPlaces = std::map<std::string, WatchedFile>;

/// Also those of release 0.1.
WatchedPlaces loadWatchedPlaces(Checkpoint& checkpoint);

std::vector<KnownFile> knownFilesOf(const WatchedPlaces& places);

/// The places under the names that their files have now. `survey` is of `knownFilesOf(places)`.
WatchedPlaces placesAfter(const WatchedPlaces& places, const Survey& survey);

}  // namespace weir::detail
