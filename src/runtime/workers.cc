#include "runtime/workers.h"

#include <chrono>
#include <exception>
#include <utility>

namespace weir::detail {
namespace {

/// Tasks last about this long, and so does waking a thread, so a shorter wait is best spun away.
constexpr std::chrono::microseconds spinTime{100};

void relax() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#endif
}

/// The lock is held for a few instructions, far less than it costs to sleep on it.
std::unique_lock<std::mutex> lockSoon(std::mutex& mutex) {
  for (int attempt = 0; attempt < 100; ++attempt, relax()) {
    if (mutex.try_lock()) return {mutex, std::adopt_lock};
  }
  return std::unique_lock(mutex);
}

}  // namespace

Workers::Workers(std::size_t threads) {
  try {
    for (std::size_t i = 1; i < threads; ++i) {
      threads_.emplace_back([this] { helpUntil([this] { return quit_.load(); }); });
    }
  } catch (...) {
    join();
    throw;
  }
}

Workers::~Workers() { join(); }

void Workers::join() {
  quit_ = true;
  announce();
  for (std::thread& thread : threads_) thread.join();
}

void Workers::post(std::function<void()> task) {
  {
    const auto lock = lockSoon(mutex_);
    tasks_.push_back(std::move(task));
    ++queued_;
  }
  announce();
}

void Workers::forEach(std::size_t count, const std::function<void(std::size_t)>& task) {
  if (count == 0) return;
  std::vector<std::exception_ptr> errors(count);
  std::atomic<std::size_t> left = count;
  const auto run = [&](std::size_t index) {
    try {
      task(index);
    } catch (...) {
      errors[index] = std::current_exception();
    }
    --left;
  };
  {
    const auto lock = lockSoon(mutex_);
    for (std::size_t i = count - 1; i > 0; --i) tasks_.emplace_front([&run, i] { run(i); });
    queued_ += count - 1;
  }
  announce();
  run(0);
  helpUntil([&left] { return left == 0; });
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

void Workers::helpUntil(const std::function<bool()>& done) {
  for (std::uint64_t seen = news_; !done(); seen = news_) {
    if (!runOne()) awaitNews(seen);
  }
}

bool Workers::runOne() {
  if (queued_ == 0) return false;
  std::function<void()> task;
  {
    const auto lock = lockSoon(mutex_);
    if (tasks_.empty()) return false;
    task = std::move(tasks_.front());
    tasks_.pop_front();
    --queued_;
  }
  task();
  announce();
  return true;
}

void Workers::announce() {
  ++news_;
  if (sleepers_ == 0) return;
  const std::lock_guard lock(mutex_);
  announced_.notify_all();
}

void Workers::awaitNews(std::uint64_t seen) {
  const auto spinEnd = std::chrono::steady_clock::now() + spinTime;
  while (std::chrono::steady_clock::now() < spinEnd) {
    if (news_ != seen) return;
    relax();
  }
  std::unique_lock lock(mutex_);
  ++sleepers_;
  announced_.wait(lock, [&] { return news_ != seen; });
  --sleepers_;
}

}  // namespace weir::detail
