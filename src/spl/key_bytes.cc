#include "weir/spl/detail/key_bytes.h"

#include <algorithm>
#include <tuple>

#include "weir/operators/selectors.h"

namespace weir::spl {

void appendKeyBytes(std::string& bytes, const Instant& instant) {
  weir::detail::appendKeyBytes(bytes,
                               std::tuple(instant.seconds, instant.nanoseconds, std::int32_t{0}));
}

void appendKey(std::string& bytes, const Instant& instant) {
  weir::detail::appendKey(bytes, std::tuple(instant.seconds, instant.nanoseconds, 0));
}

void appendSorted(std::string& bytes, std::vector<std::string> elements) {
  std::ranges::sort(elements);
  weir::detail::appendCount(bytes, elements.size());
  for (const std::string& element : elements) bytes += element;
}

}  // namespace weir::spl
