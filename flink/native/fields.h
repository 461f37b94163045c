#pragma once

// What the two sides of the C interface say to each other. A number is big-endian. A text is its
// length in 32 bits, or -1 for null, and then its bytes.

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "io/hosting.h"

namespace weir::flink {

template <std::integral Number>
void putNumber(std::string& bytes, Number number) {
  char digits[sizeof number];
  for (std::size_t i = 0; i < sizeof number; ++i)
    digits[i] = static_cast<char>(number >> 8 * (sizeof number - 1 - i));
  bytes.append(digits, sizeof number);
}

void putText(std::string& bytes, std::optional<std::string_view> text);

/// Its members in order, with the number of headers before them.
void putMessage(std::string& bytes, const detail::MessageView& message);

/// Throws `StateError` past the end.
class FieldReader {
 public:
  explicit FieldReader(std::string_view bytes) : rest_(bytes) {}

  bool atEnd() const { return rest_.empty(); }
  std::string_view rest() const { return rest_; }

  template <std::integral Number>
  Number number() {
    std::uint64_t bits = 0;
    for (const char byte : take(sizeof(Number)))
      bits = bits << 8 | static_cast<unsigned char>(byte);
    return static_cast<Number>(bits);
  }

  std::optional<std::string_view> textOrNull();
  std::string_view text() { return textOrNull().value_or(""); }
  void read(detail::MessageView& message);

 private:
  std::string_view take(std::size_t size);

  std::string_view rest_;
};

}  // namespace weir::flink
