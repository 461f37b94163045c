#pragma once

// The input of a source whose tuples are a function of their index.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <string>
#include <utility>

#include "weir/core/detail/widest.h"
#include "weir/runtime/chunk_source.h"

namespace weir {
namespace detail {

/// A generator's position is its next index, in decimal. Throws `StateError` if that is past
/// `count`.
std::uint64_t generatorIndex(const std::string& position, std::uint64_t count);

template <class T, class Function>
class GeneratedChunk final : public Chunk {
 public:
  GeneratedChunk(const Function& function, std::uint64_t begin, std::uint64_t end)
      : function_(function), begin_(begin), next_(begin), end_(end) {}

  std::size_t read(void* tuples, std::size_t capacity) override {
    if (error_) std::rethrow_exception(error_);
    const std::size_t count = runWidest([&]() __attribute__((always_inline)) {
      return fill(static_cast<T*>(tuples), next_, std::min<std::uint64_t>(capacity, end_ - next_));
    });
    next_ += count;
    return count;
  }

  std::string positionAfter(std::size_t records) const override {
    return std::to_string(begin_ + records);
  }

 private:
  [[gnu::always_inline]] std::size_t fill(T* tuples, std::uint64_t first, std::size_t count) {
    const Function& function = function_;
    std::size_t made = 0;
    try {
      for (; made < count; ++made) tuples[made] = function(first + made);
    } catch (...) {
      if (made == 0) throw;
      error_ = std::current_exception();
    }
    return made;
  }

  const Function& function_;
  std::uint64_t begin_, next_, end_;
  std::exception_ptr error_;
};

template <class T, class Function>
class Generator final : public ChunkReader {
 public:
  Generator(const Function& function, std::uint64_t count) : function_(function), count_(count) {}

  std::unique_ptr<Chunk> next() override {
    constexpr std::uint64_t chunkSize = 8192;
    if (next_ == count_) return nullptr;
    const std::uint64_t begin = std::exchange(next_, next_ + std::min(chunkSize, count_ - next_));
    return std::make_unique<GeneratedChunk<T, Function>>(function_, begin, next_);
  }

  bool resume(const std::string& position) override {
    next_ = generatorIndex(position, count_);
    return true;
  }

  std::string position() const override { return std::to_string(next_); }

 private:
  const Function& function_;
  std::uint64_t count_, next_ = 0;
};

}  // namespace detail

/// The input of a `ChunkSource<T>` whose tuples are `function(0)` to `function(count() - 1)`, with
/// `count` called when the job runs. The function must be pure: it runs on several threads at once.
/// A resumed job goes on from its index, and trusts that the tuples before it are the same.
template <class T, class Count, class Function>
ChunkInput generatedInput(Count count, Function function) {
  return {.open =
              [count = std::move(count),
               shared = std::make_shared<const Function>(std::move(function))](std::size_t) {
                return std::make_unique<detail::Generator<T, Function>>(*shared, count());
              },
          .kind = InputKind::Stored};
}

}  // namespace weir
