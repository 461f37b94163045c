#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runtime/region/background.h"
#include "runtime/region/matching.h"
#include "store/store.h"
#include "weir/runtime/graph.h"

namespace weir::detail {

/// Keeps the latest state of each operator, in the state directory or else in memory. It is used
/// from the first lane, works in the background, and answers on the first lane. If the store fails,
/// the job stops instead.
class Archive {
 public:
  /// Opens and locks the state directory.
  Archive(Execution& execution, const RunOptions& options);

  FileSystem& fileSystem() const { return files_; }
  bool isDurable() const { return isDurable_; }

  /// Before the job runs. `groups` are as in `compareWithJob`.
  struct Found {
    std::vector<Restoration> restorations;
    std::set<std::string> droppedState;
    bool finished = false;
    std::string damage;
  };
  Found open(const std::vector<std::vector<Node*>>& groups, const RunOptions& options);

  /// Completes the non-blocking checkpoints, and makes the snapshots durable. If one of those
  /// fails, its operator has failed, and `done` is not called.
  void commit(std::vector<Snapshot> snapshots, std::function<void()> done);

  void load(const std::vector<Node*>& group,
            std::function<void(const std::shared_ptr<const Restoration>&)> done);

  /// Waits for the work in hand, and drops the rest.
  void settle() { background_.finish(); }
  /// After `settle`. Lets go of the directory.
  void close(bool markFinished);

 private:
  /// `work` returns what to do on the first lane.
  void run(std::function<std::function<void()>()> work);
  void keep(std::vector<OperatorState> states);

  Execution& execution_;
  FileSystem& files_;
  const bool isDurable_;
  std::optional<Store> store_;
  std::vector<OperatorState> memory_;
  /// States that the store still has, but the job must not use.
  std::set<std::string> dropped_;
  /// What the job found damaged when it started.
  std::string damage_;
  Background background_;
};

}  // namespace weir::detail
