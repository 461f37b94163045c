#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "weir/io/detail/bytes.h"

namespace weir::detail {

/// The bytes must outlive it.
class BytesInMemory final : public ByteSource {
 public:
  explicit BytesInMemory(std::string_view bytes, std::string name = {})
      : rest_(bytes), name_(std::move(name)) {}

  std::string name() const override { return name_; }
  bool live() const override { return false; }
  void interrupt() override {}
  std::size_t read(std::span<char> into) override {
    const std::size_t count = rest_.copy(into.data(), into.size());
    rest_.remove_prefix(count);
    return count;
  }

 private:
  std::string_view rest_;
  std::string name_;
};

}  // namespace weir::detail
