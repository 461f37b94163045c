#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/owner.h"
#include "io/transport/descriptor.h"
#include "weir/core/fields.h"

namespace weir::detail {

/// Reads, without waiting, the files that have one path in turn.
///
/// A file has ended when it has been read through and the path leads to another that has content,
/// or when it has been truncated. What was rotated meanwhile is found beside the path, under its
/// name with a number or date after it.
class Follower {
 public:
  /// What knows a file again under any name: its first bytes, and the last of those that were read.
  struct Print {
    std::uint64_t inode = 0, offset = 0;
    std::string head, tail;
    friend WEIR_FIELDS(Print, inode, offset, head, tail);
  };

  /// The members are part of the state's format.
  struct Mark {
    Print file;
    /// The file's time when it was last read. No copy of it is older.
    Timestamp modified;
    /// Of the newest rotated file when this one was opened, or was found to be absent.
    Timestamp lastRotation = minTime;
    /// The last few, which a writer's late lines would make look new.
    std::vector<Print> finished;
    friend WEIR_FIELDS(Mark, file, modified, lastRotation, finished);
  };

  Follower(std::string path, const Owner& owner) : path_(std::move(path)), owner_(owner) {}

  /// Goes to the start of the first file, or of the one after that which has ended. Returns 0, or
  /// the `errno` of a failure.
  int openNext();

  /// Goes to the start of the marked file. False if it is nowhere to be found.
  bool returnTo(const Mark& mark);

  /// How many bytes it has stored, which is 0 if there are none yet. Empty once the file has ended.
  std::optional<std::size_t> read(std::span<char> into);

  const Mark& mark() const { return mark_; }
  /// Under which it was opened.
  const std::string& name() const { return name_; }

 private:
  int open(const std::string& name);
  std::size_t readOn(std::span<char> into);
  bool isSuperseded();
  std::optional<std::string> find(const Mark& mark) const;
  /// Empty if the path's file is next.
  std::string rotatedSuccessor() const;

  std::string path_, name_;
  Owner owner_;
  Descriptor file_;
  Mark mark_;
  bool truncated_ = false;
  /// Of the empty file at the path, when no successor was found.
  std::uint64_t emptyInode_ = 0;
};

}  // namespace weir::detail
