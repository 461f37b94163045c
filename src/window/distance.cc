#include "weir/window/detail/distance.h"

#include <charconv>
#include <iterator>

namespace weir::detail {

std::string exactText(double number) {
  char text[32];
  return {text, std::to_chars(text, std::end(text), number).ptr};
}

}  // namespace weir::detail
