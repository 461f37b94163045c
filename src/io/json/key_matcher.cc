#include "io/json/key_matcher.h"

#include <algorithm>

namespace weir::detail {

std::size_t KeyMatcher::add(std::string_view name, bool keepsPunctuation) {
  names_.push_back({std::string(name), foldName(name), keepsPunctuation});
  found_.emplace_back();
  return names_.size() - 1;
}

void KeyMatcher::match(simdjson::dom::object object) {
  for (FoundValue& found : found_) found.likeness = Likeness::None;
  std::size_t position = 0;
  for (auto field = object.begin(), end = object.end(); field != end; ++field) {
    for (const Use& use : recall(position++, field.key()).uses) {
      FoundValue& found = found_[use.slot];
      if (use.likeness > found.likeness) {
        found.likeness = use.likeness;
        found.value = field.value();
        found.contested = false;
      } else if (use.likeness == found.likeness) {
        found.contested = true;
      }
    }
  }
}

const KeyMatcher::Key& KeyMatcher::recall(std::size_t position, std::string_view text) {
  constexpr std::size_t recentKeysMax = 1024;
  constexpr std::size_t recentKeyBytesMax = 256;
  const bool usual = position < recentKeysMax && text.size() <= recentKeyBytesMax;
  if (usual && position >= recentKeys_.size()) recentKeys_.resize(position + 1);
  Key& key = usual ? recentKeys_[position] : unusualKey_;
  if (!key.known || key.text != text) learn(text, key);
  return key;
}

void KeyMatcher::learn(std::string_view text, Key& key) const {
  key.text = text;
  key.known = true;
  key.uses.clear();
  for (std::size_t slot = 0; slot < names_.size(); ++slot) {
    if (names_[slot].text == text) key.uses.push_back({slot, Likeness::Exact});
  }
  // A key that is one member's own does not stand in for another member's, which is absent.
  if (!key.uses.empty()) return;
  const std::string folded = foldName(text);
  for (std::size_t slot = 0; slot < names_.size(); ++slot) {
    const Name& name = names_[slot];
    const Likeness found = name.folded == folded ? likeness(name.text, text) : Likeness::None;
    if (found >= (name.keepsPunctuation ? Likeness::OtherCase : Likeness::SameLetters)) {
      key.uses.push_back({slot, found});
    }
  }
}

}  // namespace weir::detail
