#include "io/json/key_matcher.h"

#include <algorithm>

namespace weir::detail {

std::size_t KeyMatcher::add(std::string_view name, bool keepsPunctuation) {
  names_.push_back({std::string(name), foldName(name), keepsPunctuation,
                    columns_->add(scope_ + '/' + std::string(name))});
  found_.emplace_back();
  return names_.size() - 1;
}

void KeyMatcher::match(simdjson::dom::object object) {
  for (FoundValue& found : found_) {
    found.likeness = Likeness::None;
    found.rival = nullptr;
  }
  bool anyOpen = false;
  std::size_t position = 0;
  for (auto field = object.begin(), end = object.end(); field != end; ++field) {
    for (const Use& use : recall(position++, field.key()).uses) {
      FoundValue& found = found_[use.slot];
      if (use.standing != Standing::Chosen) [[unlikely]] {
        anyOpen |= use.standing == Standing::Open;
        if (use.standing != Standing::Open) found.rival = field.key_c_str();
        if (use.standing == Standing::Worse) continue;
      }
      if (use.likeness > found.likeness) {
        found.likeness = use.likeness;
        found.value = field.value();
        found.contested = use.standing == Standing::Better;
      } else if (use.likeness == found.likeness) {
        found.contested = true;
      }
    }
  }
  if ((columns_->surveyed || (anyOpen && columns_->page)) && settle(object)) match(object);
}

/// True if a name has got its key.
bool KeyMatcher::settle(simdjson::dom::object object) {
  constexpr std::size_t otherKeysMax = 1000;
  bool changed = false;
  std::size_t position = 0;
  for (const auto field : object) {
    const std::vector<Use>& uses = recall(position++, field.key).uses;
    if (uses.empty() && columns_->surveyed && columns_->otherKeys.size() < otherKeysMax)
      columns_->otherKeys.emplace(field.key);
    for (const Use& use : uses) {
      Name& name = names_[use.slot];
      const FoundValue& found = found_[use.slot];
      if (!name.key.empty() || use.likeness < found.likeness) continue;
      const std::string_view key = found.contested ? "" : field.key;
      if (columns_->page) {
        name.key = columns_->page->settleKey(name.column, key);
        changed |= !name.key.empty();
      } else if (std::string& best = (*columns_->surveyed)[name.column].key;
                 !key.empty() && use.likeness > likeness(name.text, best)) {
        best = key;
      }
    }
  }
  if (!changed) return false;
  recentKeys_.clear();
  unusualKey_ = {};
  return true;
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
  const auto use = [&](std::size_t slot, Likeness found) {
    const Name& name = names_[slot];
    key.uses.push_back({slot, found,
                        name.key == text                        ? Standing::Chosen
                        : name.key.empty()                      ? Standing::Open
                        : found > likeness(name.text, name.key) ? Standing::Better
                                                                : Standing::Worse});
  };
  for (std::size_t slot = 0; slot < names_.size(); ++slot) {
    if (names_[slot].text == text) use(slot, Likeness::Exact);
  }
  // A key that is one member's own does not stand in for another member's, which is absent.
  if (!key.uses.empty()) return;
  const std::string folded = foldName(text);
  for (std::size_t slot = 0; slot < names_.size(); ++slot) {
    const Name& name = names_[slot];
    const Likeness found = name.folded == folded ? likeness(name.text, text) : Likeness::None;
    if (found >= (name.keepsPunctuation ? Likeness::OtherCase : Likeness::SameLetters))
      use(slot, found);
  }
}

}  // namespace weir::detail
