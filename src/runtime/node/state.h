#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/node/record.h"

namespace weir::detail {

class Node;

/// Saves and restores a node: the runtime's own record of it, then the operator's handlers. What
/// concerns outputs belongs to the output lane, and the rest to the lane.
class NodeState {
 public:
  explicit NodeState(Node& node) : node_(node) {}

  /// Empty if it keeps nothing that its neighbours do not know.
  std::string describe() const;
  /// Whether it can go on from state that was saved with this description.
  bool accepts(const std::string& description) const;
  /// False if it is known to have had other submission values then.
  bool hasValuesOf(const NodeRecord& record) const;
  /// Of the latest snapshot. Any thread may ask.
  std::size_t bytes() const { return bytes_; }

  // A cut, in order.
  void drain();
  void recordOutputs(NodeRecord& record) const;
  void recordOperator(NodeRecord& record) const;
  Snapshot snapshot(const NodeRecord& record, std::int64_t cut);
  /// From the background. False if the operator failed.
  bool completeSnapshot(Snapshot& snapshot);
  void tellDurable(std::int64_t cut, std::int64_t retired);

  /// Has the operator's running time go on from that of the record.
  void restoreRunningTime(const NodeRecord& record);
  void restoreOutputs(const NodeRecord& record);
  void restoreOperator(const NodeRecord& record);
  void restoreCounts(const NodeRecord& record);
  void resetHandlers(const OperatorState& state);
  /// Says which members were dropped from the values that have been read.
  void warnOfLosses(const Checkpoint& read) const;

 private:
  /// Without the definition.
  std::string describeHandlers(bool inOtherForms) const;
  void restoreOwnCounts(const NodeRecord& record);
  void loadHandlers(const OperatorState& state);
  /// If its logic has other variables than it had, returns their part as it would be now. `parts`
  /// gains or loses the place for that.
  std::string adaptVariables(const std::string& description, std::vector<std::string_view>& parts);

  Node& node_;
  std::atomic<std::size_t> bytes_ = 0;
};

}  // namespace weir::detail
