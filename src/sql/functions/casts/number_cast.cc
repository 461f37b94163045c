#include "sql/functions/casts/number_cast.h"

#include <array>
#include <charconv>

namespace weir::sql {

Fault realToDecimal(double real, int scale, Int128& value) {
  if (!std::isfinite(real)) return Fault::Overflow;
  std::array<char, 32> digits{};
  const char* const end = std::to_chars(digits.data(), digits.data() + digits.size(), real,
                                        std::chars_format::scientific)
                              .ptr;
  return readDecimal({digits.data(), end}, scale, value);
}

}  // namespace weir::sql
