#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "runtime/region/archive.h"
#include "runtime/region/region.h"

namespace weir::detail {

/// All that a job does about its state: resuming, its regions, the checkpoints of autonomous
/// operators, and ending at a cut. Unless noted, it is used on the first lane.
class Recovery {
 public:
  /// Reads the state directory. Throws if it is in use or damaged, or belongs to another job.
  Recovery(Execution& execution, const std::vector<Node*>& order,
           const std::vector<RegionPlan>& plans, const RunOptions& options);

  /// An earlier run finished the job. Then only `checkInput` is left to do.
  bool alreadyFinished() const { return found_.finished; }
  /// Fails the job if its input is no longer what it was, or has grown.
  void checkInput();

  bool resumed() const { return resumed_; }
  /// Before `start`: whether the checkpoint has state for the node.
  bool resumes(const Node& node) const;

  void warnOfGaps() const;
  /// After `allPortsReady`: restores every operator, and only then lets any of them go on.
  void start();

  void poll();
  Timestamp nextTime() const;
  /// When the job has nothing else to do: begins any last cuts. True if there are none.
  bool finish();
  /// Stops the job once its state is saved.
  void stop();

  /// From any thread.
  bool isDurable() const { return archive_.isDurable(); }
  void abandon();

  // When the lanes have ended: before the operators are closed, and after.
  void settle() { archive_.settle(); }
  void close(bool finished) { archive_.close(finished && !alreadyFinished()); }
  void describe(Report& report) const;
  /// From any thread.
  void describe(JobStatus& status) const;

 private:
  /// An autonomous operator with checkpoints of its own.
  struct Loner {
    Node* node;
    std::int64_t cut = 0;
    /// `maxTime` while it is being saved.
    Timestamp due = maxTime;
    bool saving = false, saveAgain = false;
  };

  template <class Action>
  void resume(const Node& node, const Action& action) const;
  void checkRollBack() const;
  void save(Loner& loner);
  bool readyToStop() const;

  Execution& execution_;
  const std::vector<Node*>& order_;
  Archive archive_;
  std::deque<Region> regions_;
  std::vector<Loner> loners_;
  /// Its restorations are those of the regions, then those of the loners.
  Archive::Found found_;
  bool resumed_ = false, stopping_ = false;
};

}  // namespace weir::detail
