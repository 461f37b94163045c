#include "runtime/region/archive.h"

#include <utility>

#include "runtime/execution.h"
#include "weir/store/file_system.h"

namespace weir::detail {

Archive::Archive(Execution& execution, const RunOptions& options)
    : execution_(execution),
      files_(options.fileSystem != nullptr ? *options.fileSystem : systemFileSystem()),
      isDurable_(!options.stateDirectory.empty()),
      background_(options.runInBackground) {
  if (isDurable_) store_.emplace(files_, options.stateDirectory);
}

Archive::Found Archive::open(const std::vector<std::vector<Node*>>& groups,
                             const RunOptions& options) {
  StoreContents contents;
  if (store_ && options.fresh) {
    store_->clear();
  } else if (store_) {
    contents = store_->load();
  }
  dropped_ = compareWithJob(contents, groups, options.mayDropState);
  damage_ = contents.damage;
  Found found{.finished = contents.finished, .damage = damage_};
  for (const OperatorState& state : contents.operators) {
    if (dropped_.contains(state.name) && !state.description.empty()) {
      found.droppedState.insert(state.name);
    }
  }
  for (const std::vector<Node*>& group : groups) {
    found.restorations.push_back(takeRestoration(contents.operators, group, dropped_));
  }
  return found;
}

void Archive::run(std::function<std::function<void()>()> work) {
  execution_.begin();
  background_.post([this, work = std::move(work)] {
    try {
      if (!execution_.stopping()) {
        if (auto next = work()) execution_.firstLane().mailbox().post(std::move(next));
      }
    } catch (...) {
      execution_.fail(std::current_exception());
    }
    execution_.end();
  });
}

void Archive::keep(std::vector<OperatorState> states) {
  for (const OperatorState& state : states) dropped_.erase(state.name);
  if (store_) {
    store_->commit(states, {dropped_.begin(), dropped_.end()});
    damage_.clear();
    return dropped_.clear();
  }
  for (OperatorState& state : states) {
    std::erase_if(memory_, [&](const OperatorState& old) { return old.name == state.name; });
    memory_.push_back(std::move(state));
  }
}

void Archive::commit(std::vector<Snapshot> snapshots, std::function<void()> done) {
  run([this, snapshots = std::move(snapshots),
       done = std::move(done)]() mutable -> std::function<void()> {
    std::vector<OperatorState> states;
    for (Snapshot& snapshot : snapshots) {
      if (!snapshot.node->state.completeSnapshot(snapshot)) return nullptr;
      states.push_back(std::move(snapshot.state));
    }
    keep(std::move(states));
    return done;
  });
}

void Archive::load(const std::vector<Node*>& group,
                   std::function<void(const std::shared_ptr<const Restoration>&)> done) {
  run([this, &group, done = std::move(done)]() -> std::function<void()> {
    StoreContents contents = store_ ? store_->load() : StoreContents{memory_};
    // Until its first cut, a job that fell back at its start finds the same damage again.
    if (!contents.damage.empty() && contents.damage != damage_) throw StateError(contents.damage);
    return [done, restoration = std::make_shared<const Restoration>(
                      takeRestoration(contents.operators, group, dropped_))] { done(restoration); };
  });
}

void Archive::close(bool markFinished) {
  try {
    if (store_ && markFinished) store_->finish();
  } catch (...) {
    execution_.fail(std::current_exception());
  }
  store_.reset();
}

}  // namespace weir::detail
