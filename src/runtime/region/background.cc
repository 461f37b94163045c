#include "runtime/region/background.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <utility>

namespace weir::detail {

struct Background::Queue {
  /// Waits for a task and its turn. False once finished.
  bool runNext() {
    std::unique_lock lock(mutex);
    changed.wait(lock, [this] { return finished || (!running && !tasks.empty()); });
    if (finished) return false;
    running = true;
    std::function<void()> task = std::move(tasks.front());
    tasks.pop_front();
    lock.unlock();
    std::exchange(task, nullptr)();
    lock.lock();
    running = false;
    changed.notify_all();
    return true;
  }

  std::mutex mutex;
  std::condition_variable changed;
  std::deque<std::function<void()>> tasks;
  bool running = false, finished = false;
};

Background::Background(Runner runner)
    : queue_(std::make_shared<Queue>()), runner_(std::move(runner)) {
  if (runner_) return;
  thread_ = std::thread([this] {
    while (queue_->runNext()) {
    }
  });
}

void Background::post(std::function<void()> task) {
  {
    const std::lock_guard lock(queue_->mutex);
    queue_->tasks.push_back(std::move(task));
    queue_->changed.notify_all();
  }
  if (runner_) runner_([queue = queue_] { queue->runNext(); });
}

void Background::finish() {
  std::unique_lock lock(queue_->mutex);
  queue_->finished = true;
  queue_->tasks.clear();
  queue_->changed.notify_all();
  queue_->changed.wait(lock, [this] { return !queue_->running; });
  lock.unlock();
  if (thread_.joinable()) thread_.join();
}

}  // namespace weir::detail
