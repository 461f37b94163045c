#pragma once

#include <atomic>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

#include "weir/core/error.h"
#include "weir/runtime/operator.h"

namespace weir {

/// A source that the host program pushes tuples into, from any thread. What is pushed before the
/// job runs is kept until then.
template <class T>
class PushSource final : public Operator<Inputs<>, Outputs<T>> {
 public:
  PushSource() : PushSource::Operator({.submitters = Submitters::AnyThread}) {}

  /// Waits while the job is behind. False if the job has stopped or failed.
  bool push(std::span<const T> tuples) {
    if (!running_) {
      const std::lock_guard lock(mutex_);
      if (!running_) {
        checkOpen();
        if (!over_) early_.insert(early_.end(), tuples.begin(), tuples.end());
        return !over_;
      }
    }
    checkOpen();
    this->submit(Batch<T>{tuples});
    return !this->shutdownRequested();
  }

  /// Ends the stream. Pushes from other threads must have returned.
  void end() {
    const std::lock_guard lock(mutex_);
    ended_ = true;
    if (running_) this->submit(Punctuation::FinalMarker);
  }

  bool produce() override {
    if (running_) return false;
    const std::lock_guard lock(mutex_);
    for (const T& tuple : std::exchange(early_, {})) this->submit(tuple);
    if (ended_) this->submit(Punctuation::FinalMarker);
    running_ = true;
    return false;
  }

  void close() override {
    const std::lock_guard lock(mutex_);
    over_ = true;
  }

 private:
  void checkOpen() const {
    if (ended_) throw UsageError("a tuple was pushed into a closed inlet");
  }

  std::mutex mutex_;
  std::vector<T> early_;
  std::atomic<bool> running_ = false, ended_ = false;
  bool over_ = false;
};

}  // namespace weir
