#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace weir::detail {

/// Lends objects that are costly to make, in whatever state their last user left them. Any thread
/// may use it. It outlives its loans.
template <class T>
class Pool {
 public:
  struct GiveBack {
    Pool* pool = nullptr;
    void operator()(T* object) const {
      std::unique_ptr<T> owned(object);
      const std::scoped_lock lock(pool->mutex_);
      pool->spare_.push_back(std::move(owned));
    }
  };
  using Loan = std::unique_ptr<T, GiveBack>;

  explicit Pool(std::function<std::unique_ptr<T>()> make) : make_(std::move(make)) {}

  Loan take() {
    const std::scoped_lock lock(mutex_);
    if (spare_.empty()) spare_.push_back(make_());
    Loan loan(spare_.back().release(), {this});
    spare_.pop_back();
    return loan;
  }

 private:
  std::function<std::unique_ptr<T>()> make_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<T>> spare_;
};

}  // namespace weir::detail
