#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "runtime/receiver.h"

namespace weir::detail {

/// Counts what could still make work: lanes that are not idle, and operators' threads. The job is
/// over when none is left.
class Activity {
 public:
  virtual void begin() = 0;
  virtual void end() = 0;

 protected:
  ~Activity() = default;
};

/// The bounded queue into one thread. A batch that follows another to the same receiver joins it,
/// so single tuples become batches whenever the thread is behind, and never wait when it is not.
class Mailbox {
 public:
  enum class WhenFull { Wait, Overfill };

  /// The thread starts out active.
  Mailbox(Activity& activity, std::size_t batchSize);

  /// These drop what they are given once the mailbox is closed.
  void post(Receiver& to, const TupleType& type, const RawBatch& batch, WhenFull whenFull);
  void post(Receiver& to, Punctuation punctuation, WhenFull whenFull);
  void post(std::function<void()> task);

  /// Delivers what has been posted so far, and returns whether there was anything.
  bool deliver();
  bool empty();
  /// From 0 to 1.
  double fill();

  /// Sleeps until something is posted, `wake` is called, or `timeout` has passed. With no timeout
  /// the thread stops counting as active.
  void sleep(std::optional<Duration> timeout);
  void wake();
  void close();

 private:
  struct Message {
    Receiver* to = nullptr;
    std::unique_ptr<TupleBuffer> batch;
    Punctuation punctuation{};
    std::function<void()> task;
  };

  bool admit(std::unique_lock<std::mutex>& lock, WhenFull whenFull);
  void notify(std::unique_lock<std::mutex>& lock);
  std::unique_ptr<TupleBuffer> emptyBuffer(const TupleType& type);

  Activity& activity_;
  const std::size_t batchSize_;

  std::mutex mutex_;
  std::condition_variable posted_, emptied_;
  std::vector<Message> messages_;
  std::vector<std::unique_ptr<TupleBuffer>> spare_;
  /// The tuples in `messages_`, and some more for each message.
  std::size_t load_ = 0;
  bool active_ = true, sleeping_ = false, woken_ = false, closed_ = false;

  /// Whether `messages_` has any, for a look without the lock.
  std::atomic<bool> hasMail_ = false;

  // These belong to the delivering thread.
  std::vector<Message> taken_;
  bool thickAndFast_ = false;
};

}  // namespace weir::detail
