#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace weir {

/// Lends objects that are costly to make, in whatever state their last user left them. Any thread
/// may use it. It outlives its loans.
template <class T>
class Pool {
 public:
  struct GiveBack {
    Pool* pool = nullptr;
    void operator()(T* object) const {
      std::unique_ptr<T> owned(object);
      if (pool->keep_ != nullptr && !pool->keep_(*owned)) return;
      const std::scoped_lock lock(pool->mutex_);
      pool->spare_.push_back(std::move(owned));
    }
  };
  using Loan = std::unique_ptr<T, GiveBack>;

  /// An object that `keep` refuses when it comes back is destroyed.
  explicit Pool(std::function<std::unique_ptr<T>()> make, bool (*keep)(const T&) = nullptr)
      : make_(std::move(make)), keep_(keep) {}

  Loan take() {
    const std::scoped_lock lock(mutex_);
    if (spare_.empty()) spare_.push_back(make_());
    Loan loan(spare_.back().release(), {this});
    spare_.pop_back();
    return loan;
  }

 private:
  std::function<std::unique_ptr<T>()> make_;
  bool (*keep_)(const T&);
  std::mutex mutex_;
  std::vector<std::unique_ptr<T>> spare_;
};

}  // namespace weir
