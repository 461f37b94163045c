#pragma once

#include <functional>
#include <memory>
#include <thread>

namespace weir::detail {

/// Runs tasks one at a time, in order: on a thread of its own, or wherever a host's runner likes.
class Background {
 public:
  using Runner = std::function<void(std::function<void()>)>;

  explicit Background(Runner runner);
  ~Background() { finish(); }

  /// The task must not throw.
  void post(std::function<void()> task);

  /// Waits for the task in hand, and drops the others.
  void finish();

 private:
  struct Queue;

  /// Shared with the host's runner, which may outlive the job.
  std::shared_ptr<Queue> queue_;
  Runner runner_;
  std::thread thread_;
};

}  // namespace weir::detail
