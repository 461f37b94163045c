#pragma once

// Locks, condition variables and threads. A copy of a lock is a new one, as containers need.

#include <pthread.h>

#include <ctime>
#include <string>

namespace SPL {

class Mutex {
 public:
  Mutex(pthread_mutexattr_t* attributes = nullptr) { pthread_mutex_init(&mutex_, attributes); }
  Mutex(const char* /*name*/, pthread_mutexattr_t* attributes = nullptr) : Mutex(attributes) {}
  Mutex(const Mutex& /*other*/) : Mutex() {}
  Mutex& operator=(const Mutex& /*other*/) { return *this; }  // NOLINT(*-use-equals-default)
  ~Mutex() { pthread_mutex_destroy(&mutex_); }

  void lock() { pthread_mutex_lock(&mutex_); }
  void unlock() { pthread_mutex_unlock(&mutex_); }
  bool tryLock() { return pthread_mutex_trylock(&mutex_) == 0; }

 private:
  friend class CV;
  pthread_mutex_t mutex_{};
};

class AutoMutex {
 public:
  AutoMutex(Mutex& mutex) : mutex_(mutex) { mutex_.lock(); }
  AutoMutex(const AutoMutex&) = delete;
  AutoMutex& operator=(const AutoMutex&) = delete;
  ~AutoMutex() { mutex_.unlock(); }

 private:
  Mutex& mutex_;
};

using SpinLock = Mutex;
using AutoSpinLock = AutoMutex;

class RWMutex {
 public:
  RWMutex() { pthread_rwlock_init(&lock_, nullptr); }
  RWMutex(const RWMutex& /*other*/) : RWMutex() {}
  RWMutex& operator=(const RWMutex&) = delete;
  ~RWMutex() { pthread_rwlock_destroy(&lock_); }

  void readLock() { pthread_rwlock_rdlock(&lock_); }
  void writeLock() { pthread_rwlock_wrlock(&lock_); }
  bool tryReadLock() { return pthread_rwlock_tryrdlock(&lock_) == 0; }
  bool tryWriteLock() { return pthread_rwlock_trywrlock(&lock_) == 0; }
  void unlock() { pthread_rwlock_unlock(&lock_); }

 private:
  pthread_rwlock_t lock_{};
};

template <void (RWMutex::*Lock)()>
class AutoRWMutex {
 public:
  AutoRWMutex(RWMutex& mutex) : mutex_(mutex) { (mutex_.*Lock)(); }
  AutoRWMutex(const AutoRWMutex&) = delete;
  AutoRWMutex& operator=(const AutoRWMutex&) = delete;
  ~AutoRWMutex() { mutex_.unlock(); }

 private:
  RWMutex& mutex_;
};

using AutoRMutex = AutoRWMutex<&RWMutex::readLock>;
using AutoWMutex = AutoRWMutex<&RWMutex::writeLock>;

class CV {
 public:
  CV(pthread_condattr_t* attributes = nullptr) { pthread_cond_init(&condition_, attributes); }
  CV(const CV& /*other*/) : CV() {}
  CV& operator=(const CV& /*other*/) { return *this; }  // NOLINT(*-use-equals-default)
  ~CV() { pthread_cond_destroy(&condition_); }

  void signal() { pthread_cond_signal(&condition_); }
  void broadcast() { pthread_cond_broadcast(&condition_); }
  /// Throws in a handler of an operator that has no thread to signal it.
  void wait(Mutex& mutex);
  /// Each is true if the time ran out.
  bool waitUntil(Mutex& mutex, const timespec& time);
  bool waitFor(Mutex& mutex, const timespec& duration);

 private:
  pthread_cond_t condition_{};
};

class Thread {
 public:
  virtual ~Thread() = default;
  virtual void* run(void* arguments) = 0;

  int create(pthread_attr_t* attributes = nullptr, bool detached = false,
             void* arguments = nullptr);
  int join(void* status = nullptr) { return pthread_join(thread_, static_cast<void**>(status)); }
  void detach() { pthread_detach(thread_); }
  void cancel() { pthread_cancel(thread_); }
  pthread_t getPThreadId() const { return thread_; }
  void registerThread(const std::string& /*name*/) {}

 private:
  pthread_t thread_{};
  void* arguments_ = nullptr;
};

/// For a loop that polls: each `wait` is longer than the last, up to a millisecond.
class BackoffSpinner {
 public:
  void wait();
  void reset() { waits_ = 0; }

 private:
  int waits_ = 0;
};

}  // namespace SPL

namespace Distillery {
// NOLINTNEXTLINE(misc-unused-using-decls)
using SPL::AutoMutex, SPL::AutoRMutex, SPL::AutoSpinLock, SPL::AutoWMutex, SPL::CV, SPL::Mutex,
    SPL::RWMutex, SPL::SpinLock, SPL::Thread;
}  // namespace Distillery
