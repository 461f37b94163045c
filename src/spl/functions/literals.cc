// The functions that make and read string literals.

#include "io/spl/text_scanner.h"
#include "weir/spl/detail/functions/strings.h"
#include "weir/spl/detail/functions/surroundings.h"
#include "weir/spl/detail/text.h"

namespace weir::spl::fn {

std::string makeRStringLiteral(const std::string& text) { return toText(text); }

std::string interpretRStringLiteral(const std::string& literal) {
  return fromText<std::string>(literal);
}

std::vector<std::string> splitListValue(const std::string& text) {
  const std::string blanks = " \t", whole = trim(text, blanks);
  const bool bracketed = whole.starts_with('[') && whole.ends_with(']');
  const std::string inner = bracketed ? trim(whole.substr(1, whole.size() - 2), blanks) : whole;
  std::vector<std::string> elements;
  for (std::string_view rest = inner; !inner.empty(); rest.remove_prefix(1)) {
    std::string& element = elements.emplace_back();
    weir::detail::TextScanner scanner(rest);
    const bool quoted = scanner.read(schemaOf<std::string>(), &element);
    scanner.skipSpace();
    if (quoted && (scanner.rest.empty() || scanner.rest[0] == ',')) {
      rest = scanner.rest;
    } else {
      const std::string_view raw = rest.substr(0, rest.find(','));
      element = trim(std::string(raw), blanks);
      rest.remove_prefix(raw.size());
    }
    if (rest.empty()) break;
  }
  return elements;
}

}  // namespace weir::spl::fn
