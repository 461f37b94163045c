#include "weir/core/clock.h"

#include "weir/core/error.h"

namespace weir {
namespace {

Duration steadyNow() { return std::chrono::steady_clock::now().time_since_epoch(); }

}  // namespace

SystemClock::SystemClock()
    : offset_(std::chrono::system_clock::now().time_since_epoch() - steadyNow()) {}

Timestamp SystemClock::now() const { return Timestamp(steadyNow() + offset_); }

void ManualClock::watch(const void* watcher, const std::function<void()>& wake) {
  const std::lock_guard lock(mutex_);
  watchers_.emplace_back(watcher, wake);
}

void ManualClock::unwatch(const void* watcher) {
  const std::lock_guard lock(mutex_);
  std::erase_if(watchers_, [&](const auto& entry) { return entry.first == watcher; });
}

void ManualClock::advanceTo(Timestamp time) {
  const std::lock_guard lock(mutex_);
  if (time < now()) {
    throw UsageError("the clock cannot go back from " + toString(now()) + " to " + toString(time));
  }
  now_ = time;
  for (const auto& [watcher, wake] : watchers_) wake();
}

}  // namespace weir
