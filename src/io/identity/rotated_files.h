#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/identity/file_start.h"
#include "io/identity/follow_mark.h"
#include "io/identity/survey.h"
#include "weir/runtime/operator_context.h"

namespace weir::detail {

/// A log that is followed.
struct FollowedLog {
  std::string path;
  FileKind kind = FileKind::Lines;
  /// Null for a format with no header, whose records need not end with a line.
  ExamineStart examine;

  /// Empty if there is none.
  std::string headerIn(std::string_view start, const std::string& usualHeader) const {
    return examine ? examine(start, usualHeader).header.value_or("") : "";
  }
};

/// What lies beside a followed path.
struct RotatedFiles {
  /// Where the mark's file is now.
  std::optional<ListedFile> own;
  Sighting::Fit fit = Sighting::Fit::Same;
  /// Those that are still to be read, the oldest first.
  std::vector<ListedFile> unread;
  /// A rotation is under way, so `unread` may be wrong.
  bool areChanging = false;
};

/// Also brings the mark's account of passed files up to date, and warns of rows that will not be
/// read.
RotatedFiles findRotatedFiles(const FollowedLog& log, FollowMark& mark, OperatorContext& owner);

/// For a file that is not to be read: all of it if that is cheap, and else its start.
FilePrint printToPass(FileContent& content);

}  // namespace weir::detail
