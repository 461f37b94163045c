#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "io/owner.h"
#include "weir/core/checkpoint.h"
#include "weir/io/detail/bytes.h"
#include "weir/io/spl_writers.h"

namespace weir::detail {

/// The file that an `SplFileSink` writes as its rows come, and can cut back to a checkpoint.
class CurrentFile {
 public:
  /// `output` must outlive it.
  CurrentFile(Owner owner, const SplFileOutput& output) : owner_(owner), output_(output) {}

  /// Empty between files.
  const std::string& path() const { return path_; }

  /// Whether the file is known to hold text: from before it was opened, or up to a reset.
  bool holdsText() const;

  void open(std::string path);
  void write(std::string_view bytes);
  /// Completes the file and moves it. Returns where it is now.
  std::string end();
  /// Completes what has been written, and leaves the file to be continued.
  void suspend();

  /// In a region, before `checkpoint`.
  void makeDurable();
  void checkpoint(Checkpoint& checkpoint) const { checkpoint << path_ << durableBytes_; }
  void reset(Checkpoint& checkpoint);
  void abandon();

 private:
  std::string destination() const;
  template <class Action>
  void attempt(Action action);

  Owner owner_;
  const SplFileOutput& output_;
  std::string path_;
  std::unique_ptr<ByteSink> sink_;
  std::uint64_t durableBytes_ = 0;
};

}  // namespace weir::detail
