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
  Ustring text;
  std::size_t copied = 0;
  for (std::size_t at = 0; at < bytes.size();) {
    const std::string_view rest = bytes.substr(at);
    const std::size_t length =
        static_cast<unsigned char>(rest[0]) < 0x80 ? 1 : utf8SequenceLength(rest);
    if (length != 0 && length <= rest.size()) {
      at += length;
      continue;
    }
    std::size_t bad = 1;
    while (bad < rest.size() && utf8SequenceLength(rest.substr(0, bad + 1)) != 0) ++bad;
    text.utf8.append(bytes, copied, at - copied).append("\xEF\xBF\xBD");
    at += bad;
    copied = at;
  }
  text.utf8.append(bytes, copied);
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
