#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "io/identity/file_content.h"

namespace weir::detail {

/// Where a `Follower` is among the files of a log. The members are part of the state's format.
struct FollowMark {
  /// Of the file that is being read. Empty between two files.
  FilePrint file;
  /// The rotated files that have been read, or that were there at the start. The last read is last.
  std::vector<FilePrint> passed;
  /// Set until the rotated files have been listed: those up to this time count as passed.
  std::optional<Timestamp> passedUntil = maxTime;
  /// The latest that a file has had, and whether it is put before this file, which has none.
  std::string header;
  bool borrowsHeader = false;
  /// The file is a copy that lacks the last of what was read.
  bool cutShort = false;
  /// This log has been seen to rotate to names such as app-1.log.
  bool isNumbered = false;
};
WEIR_FIELDS(FollowMark, file, passed, passedUntil, header, borrowsHeader, cutShort, isNumbered);

/// The mark that release 0.1 saved.
struct FirstFollowMark {
  struct Print {
    std::uint64_t inode = 0, offset = 0;
    std::string head, tail;
    friend WEIR_FIELDS(Print, inode, offset, head, tail);

    FilePrint upgraded() const { return FilePrint::of({inode}, offset, head, tail); }
  };

  Print file;
  /// The file's time when it was last read, and that of the newest rotated file when it was opened.
  Timestamp modified, lastRotation;
  std::vector<Print> finished;

  FollowMark upgraded() const {
    FollowMark mark{.file = file.upgraded(),
                    .passedUntil = file.offset > 0 ? modified : lastRotation};
    for (const Print& print : finished) mark.passed.push_back(print.upgraded());
    return mark;
  }
};
WEIR_FIELDS(FirstFollowMark, file, modified, lastRotation, finished);

}  // namespace weir::detail
