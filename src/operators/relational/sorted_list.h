#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <iterator>
#include <memory>
#include <span>
#include <utility>

#include "weir/window/policy/detail/queue.h"

namespace weir::detail {

/// Elements in the order of `keyOf`, and of their insertion among equals. A key usually has a few,
/// which are adjacent. Those of a hot key are in many chunks, so that a change moves only some.
/// Any change invalidates all iterators.
template <class T, auto keyOf = std::identity{}>
class SortedList {
  using Chunk = policy::Queue<T>;

 public:
  using value_type = T;

  class Iterator {
   public:
    using value_type = T;
    using difference_type = std::ptrdiff_t;

    Iterator() = default;
    /// The element's key must not be changed.
    T& operator*() const { return (*chunk_)[index_]; }
    T* operator->() const { return &**this; }
    bool operator==(const Iterator&) const = default;

    Iterator& operator++() {
      if (++index_ == chunk_->size()) *this = {chunk_ + 1, 0};
      return *this;
    }
    Iterator operator++(int) { return std::exchange(*this, ++Iterator(*this)); }
    Iterator previous() const {
      return index_ > 0 ? Iterator(chunk_, index_ - 1)
                        : Iterator(chunk_ - 1, chunk_[-1].size() - 1);
    }

   private:
    friend SortedList;
    Iterator(Chunk* chunk, std::size_t index) : chunk_(chunk), index_(index) {}

    Chunk* chunk_ = nullptr;
    std::size_t index_ = 0;
  };

  SortedList() = default;
  SortedList(const SortedList& other)
      : only_(other.only_), many_(other.many_ ? std::make_unique<Many>(*other.many_) : nullptr) {}
  SortedList(SortedList&&) noexcept = default;
  SortedList& operator=(const SortedList& other) { return *this = SortedList(other); }
  SortedList& operator=(SortedList&&) noexcept = default;
  ~SortedList() = default;

  std::size_t size() const { return many_ ? many_->size : only_.size(); }
  bool empty() const { return only_.empty() && !many_; }
  Iterator begin() const { return empty() ? end() : Iterator(chunks().data(), 0); }
  Iterator end() const { return {chunks().data() + chunks().size(), 0}; }
  T& front() const { return chunks().front()[0]; }
  T& back() const { return chunks().back().end()[-1]; }

  void prefetch() const { only_.prefetch(); }

  Iterator lowerBound(const auto& key) const {
    return firstNot([&](const T& each) { return std::invoke(keyOf, each) < key; });
  }
  Iterator upperBound(const auto& key) const {
    return firstNot([&](const T& each) { return !(key < std::invoke(keyOf, each)); });
  }

  void insert(T element) {
    const Iterator at = upperBound(std::invoke(keyOf, element));
    Chunk& chunk = at == end() ? chunks().back() : *at.chunk_;
    chunk.insert(at == end() ? chunk.end() : &*at, std::move(element));
    if (many_) ++many_->size;
    if (chunk.size() > chunkMax) split(&chunk - chunks().data());
  }
  /// The form that `Checkpoint` calls.
  void insert(Iterator /*hint*/, T element) { insert(std::move(element)); }

  /// Returns where the next element is.
  Iterator erase(Iterator at) {
    auto [chunk, index] = std::pair(at.chunk_, at.index_);
    chunk->take(index);
    if (many_ && --many_->size == 0) many_.reset();
    if (empty()) return end();
    if (!chunk->empty()) return index < chunk->size() ? at : Iterator(chunk + 1, 0);
    const std::size_t number = chunk - many_->chunks.begin();
    many_->chunks.take(number);
    return {many_->chunks.begin() + number, 0};
  }

  void clear() { *this = {}; }

 private:
  static constexpr std::size_t chunkMax = 64;

  struct Many {
    policy::Queue<Chunk> chunks;
    std::size_t size = 0;
  };

  /// None is empty, unless it is `only_`.
  std::span<Chunk> chunks() const { return many_ ? many_->chunks : std::span(&only_, 1); }

  Iterator firstNot(const auto& isBefore) const {
    if (empty() || isBefore(back())) return end();
    Chunk* const first = chunks().data();
    Chunk& chunk = *std::partition_point(first, first + chunks().size() - 1,
                                         [&](Chunk& each) { return isBefore(each.end()[-1]); });
    return {&chunk, static_cast<std::size_t>(std::ranges::partition_point(chunk, isBefore) -
                                             chunk.begin())};
  }

  void split(std::size_t number) {
    if (!many_) {
      many_ = std::make_unique<Many>(Many{.size = only_.size()});
      many_->chunks.push(std::exchange(only_, {}));
    }
    auto& all = many_->chunks;
    Chunk first, second;
    for (T& each : all[number])
      (first.size() < chunkMax / 2 ? first : second).push(std::move(each));
    all[number] = std::move(first);
    all.insert(all.begin() + number + 1, std::move(second));
  }

  /// One of these is empty.
  mutable Chunk only_;
  std::unique_ptr<Many> many_;
};

}  // namespace weir::detail
