#include "weir/spl/detail/values.h"

#include "io/text/utf8.h"
#include "weir/spl/detail/error.h"

namespace weir::spl {
namespace {

bool continues(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

/// The offset that lies `count` code points after `at`, or the end.
std::size_t advance(std::string_view utf8, std::size_t at, std::size_t count) {
  for (; count > 0 && at < utf8.size(); --count) {
    ++at;
    while (at < utf8.size() && continues(utf8[at])) ++at;
  }
  return at;
}

}  // namespace

Ustring toUstring(std::string_view bytes) {
  Ustring text{std::string(bytes)};
  mendUtf8(text.utf8);
  return text;
}

std::size_t lengthOf(const Ustring& text) {
  std::size_t count = 0;
  for (const char byte : text.utf8) count += continues(byte) ? 0 : 1;
  return count;
}

Ustring sliceOf(const Ustring& text, std::size_t from, std::size_t to) {
  if (from >= to) return {};
  const std::size_t start = advance(text.utf8, 0, from);
  return {text.utf8.substr(start, advance(text.utf8, start, to - from) - start)};
}

void throwBeyondEventTime(const Instant& instant) {
  throw RuntimeError("a timestamp of " + std::to_string(instant.seconds) +
                     " seconds lies outside the years 1678 to 2261");
}

}  // namespace weir::spl
