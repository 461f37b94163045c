#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>

#include "io/sink/job_outputs.h"
#include "weir/core/checkpoint.h"
#include "weir/io/detail/bytes.h"
#include "weir/io/spl_writers.h"
#include "weir/runtime/operator_context.h"

namespace weir::detail {

/// What the name of a file asks for, unless `output` says otherwise. Blocks are written as they
/// are, since they may be compressed already.
Compression compressionFor(const SplFileOutput& output, const std::string& path);

/// The file that an `SplFileSink` writes as its rows come, and can cut back to a checkpoint. A file
/// that the job has written before is appended to.
class CurrentFile {
 public:
  /// `output` must outlive it.
  CurrentFile(OperatorContext& owner, const SplFileOutput& output)
      : owner_(owner), output_(output) {}

  /// When the operator is ready.
  void start();

  /// Empty between files.
  const std::string& path() const { return path_; }

  /// Whether the file is known to hold text: from before it was opened, or up to a reset.
  bool holdsText() const;

  /// Whether the run that this one continues, outside a region, has left a file of this name.
  bool isLeftOver(const std::string& path) const;

  void open(std::string path);
  void write(std::string_view bytes);
  /// Completes the file and moves it. Returns where it is now.
  std::string end();
  /// Completes what has been written, and leaves the file to be continued.
  void suspend();
  /// The sink has written its last file. If the job succeeds, those that an earlier run has left
  /// with this number and the next ones are renamed.
  void retireFrom(std::uint64_t number) const;

  /// In a region, before `checkpoint`.
  void makeDurable();
  void checkpoint(Checkpoint& checkpoint) const { checkpoint << path_ << durableBytes_ << ended_; }
  /// The sink had `opened` so many files at that checkpoint.
  void reset(Checkpoint& checkpoint, std::uint64_t opened);
  void abandon();

 private:
  /// Decides where the rows of `path_` go. True if the job has written that file before.
  bool choosePlace();
  /// For a file that the job has written before, perhaps in an earlier process.
  void goOnWith(const std::string& path) const;
  void inherit(const std::string& path) const;
  std::string numbered(std::uint64_t number, Timestamp now) const;
  std::string destinationOf(const std::string& path) const;
  /// Undoes the move of a file that has ended, unless it has been taken from there.
  void bringBack() const;
  template <class Action>
  void attempt(Action action);

  OperatorContext& owner_;
  const SplFileOutput& output_;
  JobOutputs* outputs_ = nullptr;
  bool continues_ = false;
  /// No two files have one name, so none need be remembered.
  bool isNumbered_ = false;

  /// The file's name, and the file in which its rows wait until the job has succeeded, if any.
  std::string path_, place_;
  Compression compression_ = Compression::None;
  bool wasKept_ = false;
  std::unique_ptr<ByteSink> sink_;

  // In a region.
  std::uint64_t durableBytes_ = 0;
  /// The size of each file that has ended, and whose name may come again.
  std::map<std::string, std::uint64_t> ended_;
  /// Those that have ended since the last cut.
  std::set<std::string> unsynced_;
};

}  // namespace weir::detail
