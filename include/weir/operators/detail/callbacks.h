#pragma once

// Sources and sinks that are a function of the host program.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <type_traits>
#include <utility>

#include "weir/core/detail/widest.h"
#include "weir/runtime/chunk_source.h"
#include "weir/runtime/operator.h"

namespace weir {

/// What a source's function submits its tuples through. Calling it waits while the job is behind,
/// and unwinds the function when the job stops.
template <class T>
using Emit = std::function<void(const T&)>;

/// Runs `body(emit)` on a thread of its own. The stream ends when it returns. A body that waits
/// takes a `std::stop_token` too, which tells it when the job stops.
template <class T, class Body>
class CallbackSource final : public Operator<Inputs<>, Outputs<T>> {
 public:
  explicit CallbackSource(Body body) : body_(std::move(body)) { this->createThreads(1); }

  void process(std::size_t) override {
    Emit<T> emit = [this](const T& tuple) { this->submit(tuple); };
    if constexpr (std::is_invocable_v<Body&, Emit<T>&, std::stop_token>) {
      body_(emit, stop_.get_token());
    } else {
      body_(emit);
    }
  }

  void prepareToShutdown() override { stop_.request_stop(); }

 private:
  Body body_;
  std::stop_source stop_;
};

template <class T, class Callback>
class CallbackSink final : public Operator<Inputs<T>, Outputs<>> {
 public:
  explicit CallbackSink(Callback callback) : callback_(std::move(callback)) {}

  void process(const T& tuple, std::size_t) override { std::invoke(callback_, tuple); }

  std::string caveat() const override {
    return "a callback gets tuples before they are committed, and again when they are replayed";
  }

 private:
  Callback callback_;
};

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
  return {.open = [count = std::move(count),
                   shared = std::make_shared<const Function>(std::move(function))](std::size_t) {
    return std::make_unique<detail::Generator<T, Function>>(*shared, count());
  }};
}

}  // namespace weir
