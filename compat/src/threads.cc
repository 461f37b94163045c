#include "weir/compat/threads.h"

#include <cerrno>
#include <chrono>
#include <thread>

#include "weir/compat/host.h"

namespace SPL {

void CV::wait(Mutex& mutex) {
  if (const auto* host = weir::compat::Host::current(); host != nullptr && !host->hasThreads()) {
    throw weir::UsageError(
        "it waits on a CV for another of its ports, but one thread serves them all: let it queue "
        "its input instead, as with a larger buffer");
  }
  // Under an `AutoPortMutex` it is not locked.
  const bool wasFree = mutex.tryLock();
  pthread_cond_wait(&condition_, &mutex.mutex_);
  if (wasFree) mutex.unlock();
}

bool CV::waitUntil(Mutex& mutex, const timespec& time) {
  const bool wasFree = mutex.tryLock();
  const int result = pthread_cond_timedwait(&condition_, &mutex.mutex_, &time);
  if (wasFree) mutex.unlock();
  return result == ETIMEDOUT;
}

bool CV::waitFor(Mutex& mutex, const timespec& duration) {
  timespec time{};
  clock_gettime(CLOCK_REALTIME, &time);
  const long nanoseconds = time.tv_nsec + duration.tv_nsec;
  time.tv_sec += duration.tv_sec + nanoseconds / weir::spl::nanosecondsPerSecond;
  time.tv_nsec = nanoseconds % weir::spl::nanosecondsPerSecond;
  return waitUntil(mutex, time);
}

int Thread::create(pthread_attr_t* attributes, bool detached, void* arguments) {
  arguments_ = arguments;
  const auto start = [](void* self) {
    return static_cast<Thread*>(self)->run(static_cast<Thread*>(self)->arguments_);
  };
  const int error = pthread_create(&thread_, attributes, start, this);
  if (error == 0 && detached) detach();
  return error;
}

void BackoffSpinner::wait() {
  constexpr int doublingsMax = 10;
  std::this_thread::sleep_for(std::chrono::microseconds(1 << waits_));
  if (waits_ < doublingsMax) ++waits_;
}

}  // namespace SPL
