#include "spl/submission_values.h"

#include <algorithm>

#include "core/spelling.h"
#include "io/text/ascii.h"

namespace weir::spl {

std::string suggestion(std::string_view name, const std::vector<std::string>& known) {
  const std::string* nearest = weir::detail::nearestName(name, known);
  return nearest == nullptr ? "" : "; did you mean " + excerpt(*nearest) + "?";
}

BoundValues matchValues(std::span<const SubmissionValue> wanted, const Values& given) {
  std::vector<std::string> names;
  for (const SubmissionValue& value : wanted) names.emplace_back(value.name);
  const auto isWanted = [&](const std::string& name) {
    return std::find(names.begin(), names.end(), name) != names.end();
  };

  BoundValues bound{given};
  for (const auto& [name, value] : given) {
    if (isWanted(name)) continue;
    // A name may itself have dots, so the composite's can end at any.
    std::size_t dot = name.find('.');
    while (dot != std::string::npos && !isWanted(name.substr(dot + 1)))
      dot = name.find('.', dot + 1);
    if (dot != std::string::npos) {
      bound.values[name.substr(dot + 1)] = value;
    } else {
      bound.warnings.push_back("the job asks for no value " + excerpt(name) +
                               suggestion(name, names));
    }
  }
  return bound;
}

BoundValues bindValues(std::span<const SubmissionValue> wanted, const Values& given) {
  BoundValues bound = matchValues(wanted, given);
  std::string missing;
  for (const SubmissionValue& value : wanted) {
    if (value.required && !bound.values.contains(value.name)) {
      missing += " " + std::string(value.name) + "=...";
    }
  }
  if (missing.empty()) return bound;
  std::string message = "the job needs a submission value that is not given: add" + missing;
  for (const std::string& warning : bound.warnings) message += "\nnote: " + warning;
  throw UsageError(message);
}

}  // namespace weir::spl
