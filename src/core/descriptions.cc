#include "core/descriptions.h"

#include <algorithm>
#include <array>
#include <map>
#include <sstream>
#include <utility>

#include "core/variables.h"

namespace weir::detail {
namespace {

/// Removes what follows `at`, and returns it without its lead.
std::string_view splitOff(std::string_view& text, std::size_t at, std::string_view lead) {
  if (at == std::string_view::npos) return {};
  return std::exchange(text, text.substr(0, at)).substr(at + lead.size());
}

struct Description {
  explicit Description(std::string_view text) {
    definition = splitOff(text, text.find(definitionLead), definitionLead);
    isDefined = !definition.empty();
    std::istringstream list(
        std::string(splitOff(definition, definition.rfind(writesLead), writesLead)));
    for (std::string name; std::getline(list >> std::ws, name, '=');) {
      auto& [exact, loose, shape] = writes[name];
      std::getline(std::getline(list, exact, '.'), loose, '.') >> shape;
    }
    if (definition == "no expression") definition = {};
    variables = variablesClause(text);
    if (text != onlyEnded) handlers = text;
    if (variables.empty()) return;
    const std::size_t start = variables.data() - text.data();
    handlers.erase(start == 0 ? 0 : start - 2, variables.size() + 2);
  }

  /// The clauses other than that of the variables.
  std::string handlers;
  std::string_view variables, definition;
  bool isDefined = false;
  std::map<std::string, std::array<std::string, 3>> writes;
};

/// Whether a type that stands between these texts is that of a value. Any other may be that of a
/// key, or of the columns of a file.
bool isTypeOfValue(std::string_view left, std::string_view right) {
  constexpr std::array<std::string_view, 5> leads{
      "a state of ", "waiting tuples of ", "a trigger with the state ", "a line of ", "unmatched "};
  if (std::ranges::any_of(leads, [&](auto lead) { return left.ends_with(lead); })) return true;
  if (left.empty() || left.ends_with("; ")) return right.empty() || right.starts_with("; ");
  // A window's description ends "by KEYS (TYPE), of VALUES (TYPE)".
  const std::size_t of = left.rfind(" of "), by = left.rfind(" by ");
  return left.ends_with(" (") && right.starts_with(')') && of != std::string_view::npos &&
         (by == std::string_view::npos || by < of);
}

/// Returns whether a type differs.
bool compareHandlers(std::string_view before, std::string_view now, TypeChange& change) {
  const std::string_view whole = now;
  bool isRetyped = false;
  while (before != now) {
    std::string_view restBefore = before, restNow = now;
    std::optional<TypeNode> was = takeType(restBefore);
    const std::optional<TypeNode> is = takeType(restNow);
    if (was && is && isTypeOfValue(whole.substr(0, whole.size() - now.size()), restNow)) {
      compareTypes(*was, *is, {}, change);
      isRetyped |= was->text != is->text;
      before = restBefore;
      now = restNow;
    } else if (!before.empty() && now.starts_with(before[0])) {
      before.remove_prefix(1);
      now.remove_prefix(1);
    } else {
      change.refuse({});
      break;
    }
  }
  return isRetyped;
}

/// Code has to follow its types, so it is compared only as far as that allows.
void compareWrites(const Description& was, const Description& is, bool isRetyped,
                   TypeChange& change) {
  for (const auto& [name, hashes] : was.writes) {
    const auto now = is.writes.find(name);
    if (now == is.writes.end()) continue;
    const auto& [exact, loose, shape] = now->second;
    if (exact != hashes[0] && !(isRetyped && (loose == hashes[1] || shape != hashes[2])))
      change.refuse("the code that writes \"" + name + "\" has changed");
  }
}

}  // namespace

TypeChange compareDescriptions(std::string_view before, std::string_view now) {
  TypeChange change;
  if (before == now) return change;
  const Description was(before), is(now);
  bool isRetyped = compareHandlers(was.handlers, is.handlers, change);
  isRetyped |= compareVariables(was.variables, is.variables, change);
  // State that was saved with no definition is taken to agree with any.
  if (was.isDefined && was.definition != is.definition) change.refuse({});
  compareWrites(was, is, isRetyped, change);
  return change;
}

}  // namespace weir::detail
