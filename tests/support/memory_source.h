#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <limits>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>

#include "weir/core/error.h"
#include "weir/io/detail/bytes.h"

namespace weir::test {

/// Thrown where a pipe would have blocked, so that a test can see a wait without waiting.
struct WouldWait : std::logic_error {
  WouldWait() : std::logic_error("read more than had arrived") {}
};

struct MemorySourceOptions {
  std::size_t readBytesMax = std::numeric_limits<std::size_t>::max();
  bool live = false;
  /// After its bytes the source throws `WouldWait` instead of ending.
  bool staysOpen = false;
  std::string name = "memory";
};

class MemorySource final : public ByteSource {
 public:
  explicit MemorySource(std::string bytes, MemorySourceOptions options = {})
      : bytes_(std::move(bytes)), options_(std::move(options)) {}

  std::string name() const override { return options_.name; }
  bool live() const override { return options_.live; }
  void interrupt() override { interrupted_ = true; }

  std::size_t read(std::span<char> into) override {
    if (interrupted_) throw IoError(name() + ": interrupted");
    if (position_ == bytes_.size() && options_.staysOpen) throw WouldWait();
    const std::size_t count =
        bytes_.copy(into.data(), std::min(into.size(), options_.readBytesMax), position_);
    position_ += count;
    return count;
  }

  /// How many bytes have been read.
  std::size_t position() const { return position_; }

 private:
  std::string bytes_;
  MemorySourceOptions options_;
  std::size_t position_ = 0;
  std::atomic<bool> interrupted_ = false;
};

inline std::unique_ptr<MemorySource> memorySource(std::string bytes,
                                                  MemorySourceOptions options = {}) {
  return std::make_unique<MemorySource>(std::move(bytes), std::move(options));
}

}  // namespace weir::test
