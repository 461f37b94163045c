#pragma once

namespace weir::detail {

/// Keeps a window's listeners from calling back into it while it is part-way through a step. Each
/// check throws `UsageError`.
class ListenerGuard {
 public:
  /// An event takes one listener.
  static void checkVacant(bool taken, const char* event);

  /// Not from within a listener, nor after one has thrown.
  void checkIdle() const {
    if (status_ != Status::Idle) refuse();
  }

  /// Not from within a listener.
  void checkResettable() const {
    if (status_ == Status::Busy) refuse();
  }
  void noteReset() { status_ = Status::Idle; }

  /// Runs a step that calls listeners. If one throws, the step is half done, so nothing but a reset
  /// is safe afterwards.
  void run(const auto& step) {
    checkIdle();
    status_ = Status::Busy;
    try {
      step();
    } catch (...) {
      status_ = Status::Failed;
      throw;
    }
    status_ = Status::Idle;
  }

 private:
  enum class Status { Idle, Busy, Failed };

  [[noreturn]] void refuse() const;

  Status status_ = Status::Idle;
};

}  // namespace weir::detail
