#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace weir {
class FileSystem;
}

namespace weir::detail {

/// What one operator saved at one cut.
struct OperatorState {
  std::string name;
  /// What must be the same for the state to be of use. Empty for an operator that keeps none.
  std::string description;
  std::int64_t cut = 0;
  std::vector<std::string> parts;
};

struct StoreContents {
  /// Empty if there is no checkpoint.
  std::vector<OperatorState> operators;
  bool finished = false;
  /// If not empty, this is not the latest checkpoint but the one before, and this says what is
  /// wrong with the latest.
  std::string damage;
};

/// The checkpoints in a state directory. Each holds the latest state of every operator. One thread
/// at a time uses a store. A call that changes it is atomic, and durable when it returns; after an
/// `IoError` the directory holds the checkpoint from before the call, or the one from after it.
class Store {
 public:
  /// Creates the directory if need be, and locks it. Throws `IoError` if another job has it.
  Store(FileSystem& files, const std::string& directory);
  ~Store();

  /// Reads the latest whole checkpoint, and makes sure that it is durable. Later calls build on it.
  /// Throws `StateError` if there are checkpoints but none can be used.
  StoreContents load();

  /// After `load` or `clear`: adds a checkpoint in which `changed` replace the states of the same
  /// names and `dropped` are gone.
  void commit(const std::vector<OperatorState>& changed, const std::vector<std::string>& dropped);

  /// After `load` or `clear`: adds a checkpoint with the same states, marked as finished.
  void finish();

  /// Discards every checkpoint, damaged or not.
  void clear();

 private:
  class Directory;
  std::unique_ptr<Directory> directory_;
};

}  // namespace weir::detail
