#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "io/identity/rotated_files.h"

namespace weir::detail {

/// Reads, without waiting, the files that have one path in turn.
///
/// A file has ended when it has been read through and a later one has content, or when it has been
/// truncated and has no copy. What was rotated meanwhile is found beside the path.
class Follower {
 public:
  Follower(FollowedLog log, OperatorContext& owner) : log_(std::move(log)), owner_(owner) {}

  /// Goes to the start of the first file, or of the one after that which has ended. Returns 0, or
  /// the `errno` of a failure.
  int openNext();

  /// Goes to the start of the marked file. If the mark has none, or that is gone, it is false and
  /// `openNext` comes next. It warns of the latter.
  bool returnTo(FollowMark mark);

  /// How many bytes it has stored, which is 0 if there are none yet. Empty once the file has ended.
  std::optional<std::size_t> read(std::span<char> into);

  FollowMark mark() const;
  /// Whether the file may end before a position that was saved in it.
  bool isCutShort() const { return mark_.cutShort; }
  /// Under which it was opened.
  const std::string& name() const { return file_ ? file_->path() : log_.path; }

 private:
  bool begin();
  bool isReady(bool hasEnded);
  void pass();
  bool relocate(std::uint64_t offset);
  std::optional<std::size_t> readOn(std::span<char> into);
  bool isReplaced() const;
  bool isSuperseded();
  bool movesToNewerCopy();
  bool folderHasChanged();

  FollowedLog log_;
  OperatorContext& owner_;
  FollowMark mark_;
  /// Until it has been begun, an older file may yet take its place.
  std::unique_ptr<FileContent> file_;
  bool begun_ = false, hasReadAny_ = false;
  /// No file is older than `file_` and unread.
  bool isOldest_ = false;
  /// Why the path could not be opened.
  int openError_ = 0;
  FileStart start_;
  /// What is left to give of a header that the file lacks.
  std::string borrowed_;
  /// At the last search for rotated files.
  FileStamp folder_;
};

}  // namespace weir::detail
