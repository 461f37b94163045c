#include "weir/core/decimal.h"

#include <cstdint>

namespace weir::detail {

void appendDecimal(std::string& text, __int128_t unscaled, int scale) {
  std::array<char, 48> buffer;
  char* const end = buffer.data() + buffer.size();
  char* first = end;
  const auto putDigits = [&](auto rest) {
    for (int place = 0; rest != 0 || place <= scale; ++place, rest /= 10) {
      if (place == scale && scale > 0) *--first = '.';
      *--first = static_cast<char>('0' + rest % 10);
    }
  };
  const auto bits = static_cast<__uint128_t>(unscaled);
  const __uint128_t magnitude = unscaled < 0 ? 0 - bits : bits;
  // Dividing 128 bits takes many times as long.
  magnitude <= UINT64_MAX ? putDigits(static_cast<std::uint64_t>(magnitude)) : putDigits(magnitude);
  if (unscaled < 0) *--first = '-';
  text.append(first, end);
}

}  // namespace weir::detail
