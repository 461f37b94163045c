#pragma once

// A look into a state directory. It changes nothing and takes no lock, so a job may be running.

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "weir/store/file_system.h"

namespace weir {

/// One operator's part of a checkpoint.
struct SavedOperator {
  std::string name;
  /// What must be the same for a job to resume from it. Empty for an operator that keeps no state.
  std::string description;
  /// The cut of its region at which it was saved.
  std::int64_t cut = 0;
  std::uint64_t bytes = 0;
};

/// A checkpoint of the whole job, as it lies on disk.
struct SavedCheckpoint {
  /// Counts from 1, over all regions.
  std::uint64_t number = 0;
  /// The job ran to its end.
  bool finished = false;
  std::vector<SavedOperator> operators;
  /// If not empty, why the checkpoint cannot be listed; only `number` is then known.
  std::string damage;
};

/// The latest checkpoint and the one before, in that order, as far as there are any. It does not
/// read large state. Throws `IoError` if the directory cannot be read, and `StateError` if it has a
/// newer format or does not show which checkpoint is the latest.
std::vector<SavedCheckpoint> listCheckpoints(const std::string& directory,
                                             FileSystem& files = systemFileSystem());

/// Reads all of those checkpoints, and returns a line for each damaged or missing file. Throws
/// `IoError` if the directory cannot be read, and `StateError` if it has a newer format.
std::vector<std::string> verifyCheckpoints(const std::string& directory,
                                           FileSystem& files = systemFileSystem());

/// Calls `line` with a JSON object for each key and name, or else each value, that the latest
/// checkpoint holds of an operator. Throws `UsageError` if it has no such operator, `StateError`
/// if it is damaged, and as `listCheckpoints` does.
void dumpState(const std::string& directory, const std::string& operatorName,
               const std::function<void(std::string_view)>& line,
               FileSystem& files = systemFileSystem());

}  // namespace weir
