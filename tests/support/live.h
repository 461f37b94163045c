#pragma once

// Waiting for what a running job does.

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <source_location>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "weir/runtime/graph.h"

namespace weir::test {

/// A test that has waited this long has failed.
inline constexpr std::chrono::seconds patience(90);

/// Collects from any thread.
template <class T>
class Heard {
 public:
  std::function<void(const T&)> listener() {
    return [this](const T& value) {
      const std::lock_guard lock(mutex_);
      all_.push_back(value);
      changed_.notify_all();
    };
  }

  /// All so far, once there are at least `count`.
  std::vector<T> await(std::size_t count = 0) {
    std::unique_lock lock(mutex_);
    if (!changed_.wait_for(lock, patience, [&] { return all_.size() >= count; }))
      throw std::runtime_error("only " + std::to_string(all_.size()) + " came");
    return all_;
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<T> all_;
};

inline void until(const std::function<bool()>& holds,
                  const std::source_location where = std::source_location::current()) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  for (; !holds(); std::this_thread::yield()) {
    if (std::chrono::steady_clock::now() > deadline)
      throw std::runtime_error(where.file_name() + (":" + std::to_string(where.line())) +
                               ": it never came to hold");
  }
}

inline OperatorStatus statusOf(const Graph& job, const std::string& name) {
  for (OperatorStatus& op : job.status().operators) {
    if (op.name == name) return op;
  }
  throw std::runtime_error("there is no operator " + name);
}

inline void untilWaiting(const Graph& job, const std::string& name, const std::string& reason) {
  until([&] { return statusOf(job, name).waitReason.find(reason) != std::string::npos; });
}

}  // namespace weir::test
