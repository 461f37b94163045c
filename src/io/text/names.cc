#include "io/text/names.h"

#include "io/text/ascii.h"

namespace weir {

std::string foldName(std::string_view name) {
  constexpr std::string_view ignored = " \t\r\n_-.";
  constexpr std::string_view noBreakSpace = "\xC2\xA0", byteOrderMark = "\xEF\xBB\xBF";
  std::string folded;
  consume(name, "#");
  while (!name.empty()) {
    if (consume(name, noBreakSpace) || consume(name, byteOrderMark)) continue;
    if (ignored.find(name.front()) == std::string_view::npos) folded += toLower(name.front());
    name.remove_prefix(1);
  }
  return folded;
}

Likeness likeness(std::string_view wanted, std::string_view found) {
  if (wanted == found) return Likeness::Exact;
  if (equalIgnoringCase(wanted, found)) return Likeness::OtherCase;
  const std::string folded = foldName(wanted);
  return !folded.empty() && folded == foldName(found) ? Likeness::SameLetters : Likeness::None;
}

NameMatch matchName(std::string_view wanted, std::span<const std::string> names) {
  NameMatch match;
  Likeness best = Likeness::None;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const Likeness found = likeness(wanted, names[i]);
    if (found > best) {
      best = found;
      match = {.index = i};
    } else if (found == best && match.index && !match.rival) {
      match.rival = i;
    }
  }
  return match;
}

}  // namespace weir
