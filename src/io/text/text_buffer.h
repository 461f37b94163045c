#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

namespace weir {

/// How far before and after any field a fast path may read.
inline constexpr std::size_t paddingBytes = 16;

/// Text with readable padding on both sides.
class TextBuffer {
 public:
  std::string_view text() const { return {bytes_.data() + begin_, end_ - begin_}; }

  /// Room for `size` more bytes, of which `grow` then keeps some. It may move the text.
  std::span<char> room(std::size_t size) {
    bytes_.resize(std::max(bytes_.size(), end_ + size + paddingBytes));
    return {bytes_.data() + end_, size};
  }
  void grow(std::size_t size) { end_ += size; }

  void append(std::string_view more) { grow(more.copy(room(more.size()).data(), more.size())); }
  void removePrefix(std::size_t size) { begin_ += size; }
  void truncate(std::size_t size) { end_ = begin_ + size; }
  void clear() { begin_ = end_ = paddingBytes; }

  /// What a huge record needed is not kept for the rest of the file.
  bool worthKeeping() const { return text().size() <= std::size_t{1} << 20; }

 private:
  std::vector<char> bytes_ = std::vector<char>(2 * paddingBytes);
  std::size_t begin_ = paddingBytes, end_ = paddingBytes;
};

}  // namespace weir
