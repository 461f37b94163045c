#include "weir/operators/detail/generator.h"

#include <charconv>

#include "weir/core/error.h"

namespace weir::detail {

std::uint64_t generatorIndex(const std::string& position, std::uint64_t count) {
  std::uint64_t index = 0;
  const char* end = position.data() + position.size();
  if (std::from_chars(position.data(), end, index).ptr != end) {
    throw StateError("the saved position is that of another kind of input, not of a generator");
  }
  if (index > count) {
    throw StateError("the input has " + std::to_string(count) + " tuples now, but " + position +
                     " had been read");
  }
  return index;
}

}  // namespace weir::detail
