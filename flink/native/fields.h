#pragma once

// What the two sides of the C interface say to each other. A number is big-endian. A text is its
// length in 32 bits, or -1 for null, and then its bytes.

#include <bit>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

#include "io/hosting.h"

namespace weir::flink {

/// To or from the order of Java's bytes, most significant first.
template <std::integral Number>
Number swapped(Number number) {
  static_assert(std::endian::native == std::endian::little);
  return static_cast<Number>(__builtin_bswap64(static_cast<std::uint64_t>(number)) >>
                             8 * (8 - sizeof number));
}

template <std::integral... Number>
void putNumber(std::string& bytes, Number... numbers) {
  char digits[(sizeof numbers + ...)];
  char* at = digits;
  ((numbers = swapped(numbers), std::memcpy(at, &numbers, sizeof numbers), at += sizeof numbers),
   ...);
  bytes.append(digits, sizeof digits);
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
    Number number = 0;
    std::memcpy(&number, take(sizeof number).data(), sizeof number);
    return swapped(number);
  }

  std::optional<std::string_view> textOrNull();
  std::string_view text() { return textOrNull().value_or(""); }
  void read(detail::MessageView& message);

 private:
  std::string_view take(std::size_t size);

  std::string_view rest_;
};

}  // namespace weir::flink
