#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <vector>

namespace weir::detail {

class Node;

/// The threads that an operator has asked for.
class NodeThreads {
 public:
  /// `wanted` by the operator's constructor.
  NodeThreads(Node& node, std::size_t wanted) : node_(node), running_(wanted) {}

  /// Returns the number of the first.
  std::size_t create(std::size_t count);
  void start();
  /// Starts again those that have ended, unless the operator has finished.
  void restart(std::int64_t reset);
  bool anyRunning() const { return running_ > 0; }

 private:
  void spawn(std::size_t thread);
  void run(std::size_t thread);
  void runInRegion(std::size_t thread);
  bool end(std::size_t thread, std::int64_t resetKnown);
  void watchReset(std::int64_t resetKnown);

  Node& node_;
  std::atomic<std::size_t> running_;
  /// Guards the rest, and how many the operator wants.
  std::mutex mutex_;
  bool started_ = false;
  /// In a region, where a reset may bring them back.
  std::vector<std::size_t> ended_;
  /// The latest reset, if that left the operator with work to do, and otherwise 0.
  std::int64_t restartedBy_ = 0;
};

}  // namespace weir::detail
