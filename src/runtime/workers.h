#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace weir::detail {

/// The threads that lend a hand to operators. A thread that waits for a task runs others meanwhile,
/// so `threads` counts the caller too.
class Workers {
 public:
  explicit Workers(std::size_t threads);
  ~Workers();

  /// Queues work that is not needed yet. It must not throw.
  void post(std::function<void()> task);

  /// Runs `task(0)` to `task(count - 1)` ahead of posted work, and rethrows the exception of the
  /// first that failed.
  void forEach(std::size_t count, const std::function<void(std::size_t)>& task);

  /// Runs tasks until `done()`, which only the end of a task may make true.
  void helpUntil(const std::function<bool()>& done);

 private:
  bool runOne();
  void announce();
  void awaitNews(std::uint64_t seen);
  void join();

  std::mutex mutex_;
  std::deque<std::function<void()>> tasks_;
  std::atomic<std::size_t> queued_ = 0;

  /// Counts up whenever a task is queued or ends.
  std::atomic<std::uint64_t> news_ = 0;
  std::atomic<std::size_t> sleepers_ = 0;
  std::condition_variable announced_;

  std::atomic<bool> quit_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace weir::detail
