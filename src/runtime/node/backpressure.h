#pragma once

#include <atomic>
#include <cstddef>

namespace weir::detail {

class Node;

/// How a node pushes back, and is pushed back. No lane waits for room and no stream is blocked, so
/// cuts and timers go on: an input with no room only keeps the sources upstream from making more.
class Backpressure {
 public:
  explicit Backpressure(Node& node) : node_(node) {}

  // For any thread.
  /// How many tuples the operator may submit.
  std::size_t room() const;
  /// Wakes the operator if it may be waiting for room.
  void noteRoom();
  /// Has a source's own thread wait for room, unless a cut would have to wait for that thread.
  void awaitRoom() const;
  /// While it is paused, it has no room.
  void setPaused(bool isPaused);
  /// Whether an input of its own has no room.
  bool full() const;

  // For the lane.
  void setRoom(std::size_t port, std::size_t tuples);
  /// Has the lane poll the node from now on.
  void startPolling();
  /// The operator has had its turn to submit.
  void endTurn() { owedTurn_ = false; }

 private:
  Node& node_;
  std::atomic<bool> polled_ = false, paused_ = false;
  /// A source has not run since room was made. It may, even if another has taken that room.
  std::atomic<bool> owedTurn_ = false;
};

}  // namespace weir::detail
