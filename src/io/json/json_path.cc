#include "io/json/json_path.h"

#include <algorithm>
#include <charconv>
#include <string_view>
#include <utility>

namespace weir::detail {
namespace {

/// The number in the "[0]" that starts `text`, if one does.
std::optional<std::size_t> leadingIndex(std::string_view text) {
  if (!text.starts_with('[')) return std::nullopt;
  std::size_t index = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data() + 1, end, index);
  if (error != std::errc() || stop == end || *stop != ']') return std::nullopt;
  return index;
}

/// "a.b[0]" is "a", "b" and "[0]".
std::vector<std::string_view> splitSteps(std::string_view path) {
  std::vector<std::string_view> steps;
  std::size_t start = 0;
  for (std::size_t i = 0; i < path.size(); ++i) {
    const bool dot = path[i] == '.';
    if (!dot && (i == start || !leadingIndex(path.substr(i)))) continue;
    steps.push_back(path.substr(start, i - start));
    start = dot ? i + 1 : i;
  }
  steps.push_back(path.substr(start));
  return steps;
}

}  // namespace

JsonPath::JsonPath(std::string text, KeyMatcher& firstKeys) : text_(std::move(text)) {
  const std::vector<std::string_view> parts = splitSteps(text_);
  for (std::size_t first = 0; first < parts.size(); ++first) {
    const std::string scope = firstKeys.scope() + '/' + text_ + '/' + std::to_string(first);
    Step& step = steps_.emplace_back(Step{.keys = {firstKeys.columns(), scope}});
    if (parts[first].find(']') + 1 == parts[first].size()) step.index = leadingIndex(parts[first]);
    for (std::size_t last = first; last < parts.size(); ++last) {
      const std::string_view key(parts[first].begin(), parts[last].end());
      step.slots.push_back((first == 0 ? firstKeys : step.keys).add(key, last > first));
    }
  }
}

FoundValue JsonPath::followKeys(const KeyMatcher& keys, std::size_t step) {
  const std::vector<std::size_t>& slots = steps_[step].slots;
  for (std::size_t span = slots.size(); span > 0; --span) {
    if (const FoundValue found = follow(keys[slots[span - 1]], step + span)) return found;
  }
  return {};
}

FoundValue JsonPath::follow(const FoundValue& from, std::size_t step) {
  if (!from || from.contested || step == steps_.size()) return from;
  Step& next = steps_[step];
  if (simdjson::dom::object object; from.value.get(object) == simdjson::SUCCESS) {
    next.keys.match(object);
    return followKeys(next.keys, step);
  }
  FoundValue element{.likeness = Likeness::Exact};
  if (!next.index || from.value.at(*next.index).get(element.value) != simdjson::SUCCESS) return {};
  return follow(element, step + 1);
}

}  // namespace weir::detail
