#pragma once

// What a glob and a watched source make of the files that they match: which of them are parts of
// one log, and which are still being written. `files` are in order of path.

#include <string>
#include <vector>

#include "io/identity/file_content.h"
#include "weir/core/error.h"

namespace weir::detail {

/// The path of the log among `files` of which this one is certainly a part, or else its own.
std::string logOf(const ListedFile& file, const std::vector<ListedFile>& files);

/// Whether its writer has done with it, so that its last record needs no line end. `wasSeen` if it
/// may have been among `files` under another name.
bool looksFinished(const ListedFile& file, const std::vector<ListedFile>& files, bool wasSeen);

/// Ends the reading of a file that may go on. As with damage, a reader first gives the whole
/// records before it. Its text is seen only if a saved position lies beyond.
class MoreMayCome : public DataError {
 public:
  explicit MoreMayCome(const std::string& path) : DataError(path + " ends before that") {}
};

/// The first of the content from `offset` on.
std::string contentAt(FileContent& content, std::uint64_t offset);

/// Of the content that has been seen.
bool endsWithinLine(FileContent& content);

}  // namespace weir::detail
