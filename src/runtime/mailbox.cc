#include "runtime/mailbox.h"

#include <algorithm>
#include <thread>
#include <utility>

namespace weir::detail {
namespace {

constexpr std::size_t loadMax = 8192;
constexpr std::size_t loadPerMessage = 32;
constexpr std::size_t sparesMax = loadMax / loadPerMessage;

}  // namespace

Mailbox::Mailbox(Activity& activity, std::size_t batchSize)
    : activity_(activity), batchSize_(batchSize) {}

void Mailbox::post(Receiver& to, const TupleType& type, const RawBatch& batch, WhenFull whenFull) {
  std::unique_lock lock(mutex_);
  if (!admit(lock, whenFull)) return;
  const Message* last = messages_.empty() ? nullptr : &messages_.back();
  if (!last || last->to != &to || !last->batch || last->batch->size + batch.size > batchSize_) {
    messages_.push_back({.to = &to, .batch = emptyBuffer(type)});
    load_ += loadPerMessage;
  }
  messages_.back().batch->append(batch);
  load_ += batch.size;
  notify(lock);
}

void Mailbox::post(Receiver& to, Punctuation punctuation, WhenFull whenFull) {
  std::unique_lock lock(mutex_);
  if (!admit(lock, whenFull)) return;
  messages_.push_back({.to = &to, .punctuation = punctuation});
  load_ += loadPerMessage;
  notify(lock);
}

void Mailbox::post(std::function<void()> task) {
  std::unique_lock lock(mutex_);
  if (closed_) return;
  messages_.push_back({.task = std::move(task)});
  notify(lock);
}

bool Mailbox::admit(std::unique_lock<std::mutex>& lock, WhenFull whenFull) {
  if (whenFull == WhenFull::Wait) emptied_.wait(lock, [&] { return load_ < loadMax || closed_; });
  return !closed_;
}

void Mailbox::notify(std::unique_lock<std::mutex>& lock) {
  hasMail_.store(true, std::memory_order_relaxed);
  // The poster is active itself, so the job cannot end between its work and this thread's.
  if (!std::exchange(active_, true)) activity_.begin();
  if (!std::exchange(sleeping_, false)) return;
  lock.unlock();
  posted_.notify_one();
}

std::unique_ptr<TupleBuffer> Mailbox::emptyBuffer(const TupleType& type) {
  const auto found = std::find_if(spare_.rbegin(), spare_.rend(),
                                  [&](const auto& buffer) { return &buffer->type() == &type; });
  if (found == spare_.rend()) return std::make_unique<TupleBuffer>(type);
  std::swap(*found, spare_.back());
  std::unique_ptr<TupleBuffer> buffer = std::move(spare_.back());
  spare_.pop_back();
  buffer->clear();
  return buffer;
}

bool Mailbox::deliver() {
  {
    const std::lock_guard lock(mutex_);
    for (Message& message : taken_) {
      if (message.batch && spare_.size() < sparesMax) spare_.push_back(std::move(message.batch));
    }
    taken_.clear();
    taken_.swap(messages_);
    hasMail_.store(false, std::memory_order_relaxed);
    if (std::exchange(load_, 0) >= loadMax) emptied_.notify_all();
  }
  for (const Message& message : taken_) {
    if (message.task) {
      message.task();
    } else if (message.batch) {
      message.to->receive(message.batch->view(), true);
    } else {
      message.to->receive(message.punctuation);
    }
  }
  return !taken_.empty();
}

bool Mailbox::empty() {
  const std::lock_guard lock(mutex_);
  return messages_.empty();
}

double Mailbox::fill() {
  const std::lock_guard lock(mutex_);
  return static_cast<double>(std::min(load_, loadMax)) / loadMax;
}

void Mailbox::sleep(std::optional<Duration> timeout) {
  // To be woken costs the sender a system call, and now and then takes milliseconds. So while mail
  // comes thick and fast, the thread waits for it awake.
  constexpr std::chrono::microseconds patience{50};
  const auto began = std::chrono::steady_clock::now();
  const auto waited = [began] { return std::chrono::steady_clock::now() - began; };
  while (thickAndFast_ && !hasMail_ &&
         waited() < std::min<Duration>(patience, timeout.value_or(patience)))
    std::this_thread::yield();

  std::unique_lock lock(mutex_);
  const auto ready = [&] { return !messages_.empty() || woken_ || closed_; };
  if (!ready() && !timeout && std::exchange(active_, false)) {
    lock.unlock();
    activity_.end();
    lock.lock();
  }
  sleeping_ = true;
  if (timeout) {
    posted_.wait_for(lock, std::min<Duration>(*timeout, std::chrono::hours(1)), ready);
  } else {
    posted_.wait(lock, ready);
  }
  sleeping_ = woken_ = false;
  thickAndFast_ = !messages_.empty() && waited() < 2 * patience;
}

void Mailbox::wake() {
  const std::lock_guard lock(mutex_);
  woken_ = true;
  posted_.notify_one();
}

void Mailbox::close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  posted_.notify_one();
  emptied_.notify_all();
}

}  // namespace weir::detail
