#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "weir/io/compression.h"

namespace weir::detail {

/// Decodes any number of compressed streams that follow one another.
class Decompressor {
 public:
  struct Decoded {
    std::size_t produced = 0;
    /// What is wrong with the input that follows the bytes produced. Usually nothing.
    std::string damage;
  };

  virtual ~Decompressor() = default;

  /// Takes bytes off the front of `input` and stores what they stand for in `output`. It may
  /// have bytes to store when `input` is empty.
  virtual Decoded decode(std::string_view& input, std::span<char> output) = 0;

  /// True if the input may end here.
  virtual bool complete() const = 0;
};

/// Null for `None`.
std::unique_ptr<Decompressor> decompressorFor(Compression compression);

/// "gzip"
std::string nameOf(Compression compression);

}  // namespace weir::detail
