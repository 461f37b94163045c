#pragma once

#include <atomic>
#include <cstddef>
#include <mutex>
#include <optional>
#include <string>

#include "weir/runtime/operator_base.h"

namespace weir::detail {

struct Edge;
class Node;

/// What a node shows of itself to other threads.
class NodeStatus {
 public:
  explicit NodeStatus(Node& node) : node_(node) {}

  /// For the lane: notes what `read` cannot see from other threads.
  void inspect();
  OperatorStatus read() const;

  void setWait(Wait wait, std::string reason);
  bool isQuiet() const { return wait_ == Wait::Quiet; }
  bool sourcesAreQuiet() const;

 private:
  const Edge* slowestInput() const;

  Node& node_;
  std::atomic<Wait> wait_ = Wait::Quiet;
  /// Guards the rest.
  mutable std::mutex mutex_;
  std::string waitReason_;
  struct {
    Timestamp watermark = minTime;
    std::optional<OpenWindows> windows;
    std::size_t waiting = 0;
    const Edge* awaited = nullptr;
  } inspected_;
};

}  // namespace weir::detail
