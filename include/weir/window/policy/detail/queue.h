#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <utility>
#include <vector>

#include "weir/core/detail/prefetch.h"

namespace weir::detail::policy {

/// A queue whose elements are adjacent. Unlike a `std::deque`, it costs nothing while empty.
template <class T>
class Queue {
 public:
  // With `insert` and `clear`, this lets a checkpoint hold it as a list.
  using value_type = T;

  std::size_t size() const { return items_.size() - head_; }
  bool empty() const { return size() == 0; }
  T* begin() { return items_.data() + head_; }
  T* end() { return items_.data() + items_.size(); }
  const T* begin() const { return items_.data() + head_; }
  const T* end() const { return items_.data() + items_.size(); }
  T& operator[](std::size_t index) { return items_[head_ + index]; }
  const T& operator[](std::size_t index) const { return items_[head_ + index]; }

  void push(T item) { items_.push_back(std::move(item)); }

  void insert(const T* position, T item) {
    items_.insert(items_.begin() + (position - items_.data()), std::move(item));
  }

  /// Removes an element, in time that grows with its distance from the nearer end.
  T take(std::size_t index) {
    T taken = std::move((*this)[index]);
    if (index > size() / 2) {
      items_.erase(items_.begin() + (head_ + index));
    } else {
      std::move_backward(begin(), begin() + index, begin() + index + 1);
      ++head_;
    }
    if (head_ > size()) compact();
    return taken;
  }

  /// Both ends, where the next element goes, and a few taken ones, which `compact` will reuse.
  void prefetch() const {
    prefetchEndsOf(std::span(items_).subspan(head_ > 2 ? head_ : 0));
    if (items_.size() < items_.capacity()) prefetchBytes(end(), sizeof(T));
  }

  void clear() {
    items_.clear();
    head_ = 0;
  }

 private:
  void compact() {
    items_.erase(items_.begin(), items_.begin() + std::exchange(head_, 0));
    // A burst must not hold on to its memory for ever.
    if (items_.capacity() > 8 * items_.size() + 16) items_.shrink_to_fit();
  }

  std::vector<T> items_;
  /// The elements before it have been taken.
  std::size_t head_ = 0;
};

}  // namespace weir::detail::policy
